package org.balanceservice.ledger.rules;

import com.google.common.base.Enums;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Funds that are reserved on an account.
 *
 * @param captured what a capture debited
 * @param to the account that a capture credited, if any
 */
public record Hold(
    String id,
    AccountId account,
    Money amount,
    Duration life,
    Instant expiresAt,
    Memo memo,
    State state,
    @Nullable Money captured,
    @Nullable AccountId to) {
  public static final Duration DEFAULT_LIFE = Duration.ofDays(7);
  public static final Duration LONGEST_LIFE = Duration.ofDays(3650);

  /** A hold is open, and then ends once. Clients see the lower-case name. */
  public enum State {
    OPEN,
    CAPTURED,
    VOIDED,
    EXPIRED;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }

    public static State ofLabel(String label) {
      return Enums.getIfPresent(State.class, label.toUpperCase(Locale.ROOT))
          .toJavaUtil()
          .orElseThrow(
              () -> Problem.INTERNAL_ERROR.because(Refusal.quote(label) + " is no state."));
    }
  }

  public static void checkId(String id) {
    AccountId.check(id, Problem.INVALID_HOLD_ID, "a hold id");
  }

  public static Refusal notFound(String id) {
    return Problem.HOLD_NOT_FOUND.because("There is no hold " + id + ".");
  }

  /** An ending that has no reference of its own takes the hold's. */
  public Memo memoOfEnding(Memo given) {
    return given.reference() == null
        ? new Memo(memo.reference(), given.actor(), given.key())
        : given;
  }

  Hold in(State next, @Nullable Money debited, @Nullable AccountId credited) {
    return new Hold(id, account, amount, life, expiresAt, memo, next, debited, credited);
  }
}
