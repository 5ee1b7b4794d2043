package org.balanceservice.cache.redis;

import com.google.common.primitives.Longs;
import java.util.ArrayList;
import java.util.List;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.Change;
import org.balanceservice.freshness.Messenger.Notice;
import org.jspecify.annotations.Nullable;

/** Messages as text. Decoding gives null for text that encoding can't have written. */
final class NoticeFormat {
  /** {@code sender history number}, then {@code id version} for each change. */
  record Announcement(long sender, Notice notice) {
    String encode() {
      StringBuilder text = new StringBuilder(64 + 24 * notice.changes().size());
      text.append(sender).append(' ').append(notice.history()).append(' ').append(notice.number());
      for (Change change : notice.changes()) {
        text.append(' ').append(change.id().value()).append(' ').append(change.version());
      }
      return text.toString();
    }

    static @Nullable Announcement decode(String text) {
      String[] fields = text.split(" ", -1);
      if (fields.length < 3 || fields.length % 2 == 0) {
        return null;
      }
      try {
        List<Change> changes = new ArrayList<>(fields.length / 2);
        for (int i = 3; i < fields.length; i += 2) {
          if (!AccountId.isValid(fields[i])) {
            return null;
          }
          changes.add(new Change(new AccountId(fields[i]), Long.parseLong(fields[i + 1])));
        }
        return new Announcement(
            Long.parseLong(fields[0]),
            new Notice(Long.parseLong(fields[1]), Long.parseLong(fields[2]), changes));
      } catch (NumberFormatException e) {
        return null;
      }
    }
  }

  /** {@code number member}. */
  record Confirmation(long number, long member) {
    String encode() {
      return number + " " + member;
    }

    static @Nullable Confirmation decode(String text) {
      int space = text.indexOf(' ');
      Long number = space < 0 ? null : Longs.tryParse(text.substring(0, space));
      Long member = Longs.tryParse(text.substring(space + 1));
      return number == null || member == null ? null : new Confirmation(number, member);
    }
  }

  private NoticeFormat() {}
}
