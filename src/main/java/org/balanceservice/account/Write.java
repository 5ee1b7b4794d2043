package org.balanceservice.account;

import com.google.common.hash.Hashing;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.Currency;
import org.jspecify.annotations.Nullable;

/**
 * A request to change one account, and the rules that it must pass.
 *
 * @param amount the new balance or the adjustment, from {@link Money#parseAmount}; zero to delete
 */
public record Write(
    AccountId id,
    Operation operation,
    BigDecimal amount,
    @Nullable Currency currency,
    @Nullable String reference,
    Conditions conditions) {

  /** What the caller asks for. */
  public enum Operation {
    SET,
    ADJUST,
    DELETE
  }

  /** When the write applies: to which versions, and at most once for a key. */
  public record Conditions(
      @Nullable Versions ifMatch, @Nullable Versions ifNoneMatch, @Nullable String idempotencyKey) {
    public static final Conditions NONE = new Conditions(null, null, null);
  }

  /** One line of history: the state that a write leads to, and the money that it moves. */
  public record Step(Kind kind, Balance after, Money moved) {}

  public Write {
    if (operation == Operation.SET && amount.signum() < 0) {
      throw Problem.NEGATIVE_BALANCE.because("A balance is never negative.");
    } else if (operation == Operation.ADJUST && amount.signum() == 0) {
      throw Problem.ZERO_AMOUNT.because("An adjustment of zero would change nothing.");
    }
  }

  /** The step from the current state, or a {@link Refusal}. */
  public Step applyTo(Balance current, Currency defaultCurrency) {
    Money held = current.money();
    if (held == null && operation != Operation.SET) {
      throw notFound(id);
    }
    checkConditions(current);
    long version = current.version() + 1;
    if (held == null) {
      Money opening = new Money(amount, currency == null ? defaultCurrency : currency);
      return new Step(Kind.CREATE, new Balance(id, version, opening), opening);
    }
    if (!allows(held.currency())) {
      throw Problem.CURRENCY_MISMATCH.because(
          "Account %s is in %s, not %s.".formatted(id, held.currency(), currency));
    }
    Money given = new Money(amount, held.currency());
    return switch (operation) {
      case SET ->
          new Step(
              Kind.SET,
              new Balance(id, version, given),
              new Money(amount.subtract(held.amount()), held.currency()));
      case ADJUST -> {
        Money sum = held.plus(given);
        if (sum.amount().signum() < 0) {
          throw Problem.INSUFFICIENT_FUNDS.because(
              "Account %s holds %s, so %s would overdraw it."
                  .formatted(id, held.text(), given.text()));
        }
        yield new Step(Kind.ADJUST, new Balance(id, version, sum), given);
      }
      case DELETE -> {
        if (held.amount().signum() != 0) {
          throw Problem.BALANCE_NOT_ZERO.because(
              "Account %s holds %s, and only an empty account can be deleted."
                  .formatted(id, held.text()));
        }
        yield new Step(Kind.DELETE, Balance.absent(id, version), given);
      }
    };
  }

  /** Whether the write names this currency or none. */
  public boolean allows(Currency actual) {
    return currency == null || currency.equals(actual);
  }

  /**
   * Tells a repeat from another request under the same key. It is stored, so its recipe is part of
   * the storage format. The currency is left out because naming it is optional: see {@link
   * #allows}.
   */
  public String fingerprint() {
    String request =
        String.join(
            "\n",
            operation.name(),
            amount.stripTrailingZeros().toPlainString(),
            canonical(conditions.ifMatch),
            canonical(conditions.ifNoneMatch),
            reference == null ? "" : "=" + reference);
    return Hashing.sha256().hashString(request, StandardCharsets.UTF_8).toString();
  }

  public static Refusal notFound(AccountId id) {
    return Problem.ACCOUNT_NOT_FOUND.because("There is no account " + id.value() + ".");
  }

  private void checkConditions(Balance current) {
    if ((conditions.ifMatch != null && !conditions.ifMatch.match(current))
        || (conditions.ifNoneMatch != null && conditions.ifNoneMatch.match(current))) {
      throw Problem.PRECONDITION_FAILED.because(
          current.exists()
              ? "Account %s exists and is at version %d.".formatted(id, current.version())
              : "Account %s does not exist, so no version matches.".formatted(id));
    }
  }

  private static String canonical(@Nullable Versions versions) {
    return versions == null ? "" : versions.any() ? "*" : versions.listed().toString();
  }
}
