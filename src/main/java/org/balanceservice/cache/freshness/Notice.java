package org.balanceservice.cache.freshness;

import com.google.common.base.Splitter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a member tells the others after a beat.
 *
 * @param nudge whether it waits for the others to apply as much
 */
public record Notice(long timeline, long member, boolean nudge, Snapshot applied) {
  /** Null for text that {@link #toString} can't have written. */
  static @Nullable Notice parse(String text) {
    List<String> fields = Splitter.on(' ').splitToList(text);
    try {
      return fields.size() != 4
          ? null
          : new Notice(
              Long.parseLong(fields.get(0)),
              Long.parseLong(fields.get(1)),
              fields.get(2).equals("nudge"),
              Snapshot.parse(fields.get(3)));
    } catch (IllegalArgumentException e) {
      return null;
    }
  }

  @Override
  public String toString() {
    return timeline + " " + member + (nudge ? " nudge " : " applied ") + applied;
  }
}
