package org.balanceservice.ledger.rules;

import com.google.common.base.Enums;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Funds that are reserved on an account.
 *
 * @param drawn what the legs of transfers have taken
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
    BigDecimal drawn,
    @Nullable Money captured,
    @Nullable AccountId to) {
  public static final Duration DEFAULT_LIFE = Duration.ofDays(7);
  public static final Duration LONGEST_LIFE = Duration.ofDays(3650);

  /**
   * A hold is open, and then ends once. It is also captured when legs have taken all of it. Clients
   * see the lower-case name.
   */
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

  /** What legs have left: all that an open hold reserves, and that its ending took or released. */
  public BigDecimal remaining() {
    return amount.amount().subtract(drawn);
  }

  Hold in(State next, @Nullable Money debited, @Nullable AccountId credited) {
    return new Hold(id, account, amount, life, expiresAt, memo, next, drawn, debited, credited);
  }

  Hold afterDrawing(BigDecimal more) {
    return withDrawn(drawn.add(more));
  }

  Hold asPlaced() {
    return withDrawn(BigDecimal.ZERO);
  }

  private Hold withDrawn(BigDecimal sum) {
    State next = sum.compareTo(amount.amount()) < 0 ? State.OPEN : State.CAPTURED;
    return new Hold(id, account, amount, life, expiresAt, memo, next, sum, null, null);
  }
}
