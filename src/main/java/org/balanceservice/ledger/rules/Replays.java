package org.balanceservice.ledger.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.balanceservice.ledger.rules.Past.PastLine;
import org.jspecify.annotations.Nullable;

/**
 * Tells a repeat, which gets the first answer, from another request under the same name. A name is
 * a transfer's id, a hold's id, a hold's one ending, or an idempotency key on an account. Whatever
 * is found under it passes the one comparison in {@link Earlier}.
 */
public final class Replays {
  /**
   * A request that was applied, and its answer.
   *
   * @param headersCount whether a repeat must have the same key and conditions. They don't count
   *     for a request that was rebuilt from what it stored.
   */
  private record Earlier(String fingerprint, Memo memo, boolean headersCount, Receipt receipt) {
    static Earlier rebuilt(Command command, Books books, Receipt receipt) {
      return new Earlier(command.identity(books).fingerprint(), command.memo(), false, receipt);
    }

    boolean isRepeatedBy(Identity request) {
      Funds left = receipt.accounts().isEmpty() ? null : receipt.account().funds();
      return fingerprint.equals(
              (headersCount ? request : request.withoutConditions()).fingerprint())
          && (!headersCount || isSameKey(request.memo().key(), memo.key()))
          && isSameCaller(request.memo().actor(), memo.actor())
          && (left == null || request.expects().test(left));
    }
  }

  private Replays() {}

  /**
   * The first answer to a repeat, or null for the rules to decide. Refuses a name that is taken.
   */
  public static @Nullable Receipt find(Command command, Past past) {
    String id = command.subject().id();
    return switch (command.subject().role()) {
      case ACCOUNT -> underKey(command, past);
      case NEW_TRANSFER -> underId(command, "Transfer " + id, transfer(id, past), past);
      case NEW_HOLD -> underId(command, "Hold " + id, placing(id, past), past);
      case HOLD_TO_END -> underEnding(command, past.hold(id), past);
    };
  }

  /**
   * The ways in which history may spell a key: storage format 1 kept the quotes of a quoted one.
   */
  public static List<String> spellings(@Nullable String key) {
    return key == null
        ? List.of()
        : List.of(key, '"' + key.replace("\\", "\\\\").replace("\"", "\\\"") + '"');
  }

  private static @Nullable Receipt underKey(Command command, Past past) {
    List<String> spellings = spellings(command.memo().key());
    if (spellings.isEmpty()) {
      return null;
    }
    for (AccountId account : past.accountsOf(command)) {
      List<PastLine> lines = new ArrayList<>();
      spellings.forEach(spelling -> lines.addAll(past.linesWithKey(account, spelling)));
      for (PastLine line : lines) {
        Posting posting = line.posting();
        Receipt receipt =
            new Receipt(List.of(posting.after()), null, null, posting.kind() == Kind.CREATE, true);
        if (repeats(command, ofLine(line, () -> onAccount(line), past, receipt), past)) {
          return receipt;
        }
      }
      if (!lines.isEmpty()) {
        throw Problem.IDEMPOTENCY_KEY_REUSED
            .because(
                "This Idempotency-Key was used for another request to account %s, or by another caller."
                    .formatted(account))
            .on(account);
      }
    }
    return null;
  }

  private static @Nullable Receipt underId(
      Command command, String name, @Nullable Earlier earlier, Past past) {
    if (earlier == null) {
      return underKey(command, past);
    } else if (repeats(command, earlier, past)) {
      return earlier.receipt;
    }
    throw Problem.IDEMPOTENCY_KEY_REUSED.because(
        name + " exists, and was made by another request or another caller.");
  }

  /** It is for the rules to say that a hold is missing, or has ended in another way. */
  private static @Nullable Receipt underEnding(Command command, @Nullable Hold hold, Past past) {
    if (hold == null) {
      return null;
    } else if (hold.state() == Hold.State.OPEN) {
      return underKey(command, past);
    }
    PastLine line = past.ending(hold.id());
    Receipt receipt = new Receipt(List.of(), hold, null, false, true);
    Earlier earlier = line == null ? null : ofLine(line, () -> ending(hold, line), past, receipt);
    return repeats(command, earlier, past) ? receipt : null;
  }

  private static boolean repeats(Command command, @Nullable Earlier earlier, Books books) {
    return earlier != null && earlier.isRepeatedBy(command.identity(books));
  }

  private static @Nullable Earlier transfer(String id, Past past) {
    PastTransfer stored = past.transfer(id);
    if (stored == null) {
      return null;
    }
    Receipt receipt = new Receipt(stored.balances(), null, stored, false, true);
    return Earlier.rebuilt(stored.asRequested(id), past, receipt);
  }

  private static @Nullable Earlier placing(String id, Books books) {
    Hold hold = books.hold(id);
    if (hold == null) {
      return null;
    }
    return Earlier.rebuilt(
        new Command.PlaceHold(id, hold.account(), hold.amount().amount(), hold.life(), hold.memo()),
        books,
        new Receipt(List.of(), hold.asPlaced(), null, false, true));
  }

  private static @Nullable Earlier ofLine(
      PastLine line, Supplier<@Nullable Command> rebuild, Books books, Receipt receipt) {
    if (line.fingerprint() != null) {
      return new Earlier(line.fingerprint(), line.memo(), true, receipt);
    }
    Command command = rebuild.get();
    return command == null ? null : Earlier.rebuilt(command, books, receipt);
  }

  /** The request behind a key that storage format 1 had let expire, losing its fingerprint. */
  private static @Nullable Command onAccount(PastLine line) {
    Posting posting = line.posting();
    AccountId id = posting.after().id();
    Preconditions none = Preconditions.NONE;
    return switch (posting.kind()) {
      case ADJUST -> new Command.Adjust(id, posting.moved(), null, none, line.memo());
      case CREATE, SET ->
          new Command.SetBalance(
              id, posting.after().requireFunds().balance(), null, null, null, none, line.memo());
      case DELETE -> new Command.Delete(id, none, line.memo());
      default -> null;
    };
  }

  /** The request behind an ending of storage format 2, which kept no key or fingerprint for it. */
  private static Command ending(Hold hold, PastLine line) {
    return hold.captured() == null
        ? new Command.VoidHold(hold.id(), line.memo())
        : new Command.Capture(hold.id(), hold.captured().amount(), hold.to(), line.memo());
  }

  private static boolean isSameKey(@Nullable String now, @Nullable String before) {
    return before == null ? now == null : spellings(now).contains(before);
  }

  /** An API key with no name may be anybody's, as when a caller is named between two tries. */
  private static boolean isSameCaller(@Nullable String now, @Nullable String before) {
    return now == null || before == null || now.equals(before);
  }
}
