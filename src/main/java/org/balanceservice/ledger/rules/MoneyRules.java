package org.balanceservice.ledger.rules;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.balanceservice.ledger.rules.Command.Adjust;
import org.balanceservice.ledger.rules.Command.Capture;
import org.balanceservice.ledger.rules.Command.Delete;
import org.balanceservice.ledger.rules.Command.Expire;
import org.balanceservice.ledger.rules.Command.Import;
import org.balanceservice.ledger.rules.Command.OnAccount;
import org.balanceservice.ledger.rules.Command.Open;
import org.balanceservice.ledger.rules.Command.Patch;
import org.balanceservice.ledger.rules.Command.PlaceHold;
import org.balanceservice.ledger.rules.Command.SetBalance;
import org.balanceservice.ledger.rules.Command.VoidHold;
import org.jspecify.annotations.Nullable;

/**
 * Every rule about money: one pure function for each {@link Command}, with the legs of a transfer
 * in {@link TransferRules}. The triggers that guard plain SQL on PostgreSQL are the only other
 * copy. {@link Replays} has already dealt with a command that was applied before.
 */
final class MoneyRules {
  private MoneyRules() {}

  static Decision adjust(Adjust adjust, Books books) {
    Account before = books.account(adjust.id());
    Funds was = startingFunds(adjust, before, books);
    BigDecimal amount = new Money(adjust.amount(), was.currency()).amount();
    return Decision.of(move(Kind.ADJUST, before, amount, BigDecimal.ZERO));
  }

  static Decision set(SetBalance set, Books books) {
    Account before = books.account(set.id());
    Funds was = startingFunds(set, before, books);
    if (!was.hasTerms(set.creditLimit(), set.frozen())) {
      throw Problem.TERMS_MISMATCH
          .because("PUT sets only the balance. To change 'creditLimit' or 'frozen', use PATCH.")
          .on(set.id());
    }
    Kind kind = before.exists() ? Kind.SET : Kind.CREATE;
    return Decision.of(post(kind, before, was.withBalance(set.balance())));
  }

  static Decision open(Open open, Books books) {
    Account before = books.account(open.id());
    Funds was = startingFunds(open, before, books);
    return before.exists() ? Decision.NOTHING : Decision.of(post(Kind.CREATE, before, was));
  }

  static Decision patch(Patch patch, Books books) {
    Account before = books.account(patch.id());
    Funds next = startingFunds(patch, before, books).withTerms(patch.creditLimit(), patch.frozen());
    return Decision.of(post(Kind.PATCH, before, next));
  }

  static Decision importRow(Import row, Books books) {
    Account before = books.account(row.id());
    Funds was = startingFunds(row, before, books);
    Funds next = was.withTerms(row.creditLimit(), row.frozen()).withBalance(row.balance());
    return next.equals(before.funds())
        ? Decision.NOTHING
        : Decision.of(post(Kind.IMPORT, before, next));
  }

  /** The account's funds, or empty ones where the command may open it. */
  private static Funds startingFunds(OnAccount command, Account before, Books books) {
    Currency named = command.currency() == null ? null : books.currency(command.currency());
    Funds funds =
        command.opens() && !before.exists()
            ? Funds.of(books.currency(command.currency()), BigDecimal.ZERO)
            : before.requireFunds();
    command.conditions().check(before);
    if (named != null) {
      checkCurrency(before.id(), funds.currency(), named);
    }
    return funds;
  }

  static Decision delete(Delete delete, Books books) {
    Account before = books.account(delete.id());
    Funds was = startingFunds(delete, before, books);
    checkNotFrozen(before.id(), was);
    if (was.held().signum() != 0) {
      throw Problem.OPEN_HOLDS
          .because("Account %s has open holds. Capture or void them first.".formatted(before.id()))
          .on(before.id());
    } else if (was.balance().signum() != 0) {
      throw Problem.BALANCE_NOT_ZERO
          .because(
              "Account %s holds %s, and only an empty account can be deleted."
                  .formatted(before.id(), was.balance().toPlainString()))
          .on(before.id());
    }
    Account after = Account.absent(before.id(), before.version() + 1);
    return Decision.of(new Posting(Kind.DELETE, after, was.currency(), was.balance()));
  }

  static Decision place(PlaceHold place, Books books) {
    Account account = books.account(place.account());
    Money amount = new Money(place.amount(), active(account).currency());
    return Decision.onHold(
        List.of(move(Kind.HOLD, account, BigDecimal.ZERO, amount.amount())),
        new Hold(
            place.holdId(),
            place.account(),
            amount,
            place.life(),
            books.now().plus(place.life()),
            place.memo(),
            Hold.State.OPEN,
            BigDecimal.ZERO,
            null,
            null));
  }

  static Decision voidHold(VoidHold release, Books books) {
    Hold hold = openHold(release.holdId(), books);
    return release(Kind.VOID, hold.in(Hold.State.VOIDED, null, null), books);
  }

  static Decision expire(Expire expire, Books books) {
    Hold hold = books.requireHold(expire.holdId());
    if (hold.state() != Hold.State.OPEN || !isDue(hold, books)) {
      return Decision.onHold(List.of(), hold);
    }
    checkReserved(hold, books.account(hold.account()).funds());
    return release(Kind.EXPIRE, hold.in(Hold.State.EXPIRED, null, null), books);
  }

  /** A hold that a caller may still draw on or end. */
  static Hold openHold(String id, Books books) {
    Hold hold = books.requireHold(id);
    boolean open = hold.state() == Hold.State.OPEN;
    if (open) {
      checkReserved(hold, books.account(hold.account()).funds());
    }
    if (!open || isDue(hold, books)) {
      throw Problem.HOLD_ENDED
          .because(
              "Hold %s has ended: it is %s."
                  .formatted(hold.id(), (open ? Hold.State.EXPIRED : hold.state()).label()))
          .on(hold.account());
    }
    return hold;
  }

  private static boolean isDue(Hold hold, Books books) {
    return !books.now().isBefore(hold.expiresAt());
  }

  /** Releasing more than is held would make money. Only a damaged row can ask for that. */
  private static void checkReserved(Hold hold, @Nullable Funds funds) {
    BigDecimal amount = hold.remaining();
    if (funds == null
        || !funds.currency().equals(hold.amount().currency())
        || amount.signum() <= 0
        || amount.compareTo(funds.held()) > 0) {
      throw Problem.INTERNAL_ERROR.because(
          "Hold %s needs repair: account %s does not have its amount held."
              .formatted(hold.id(), hold.account()));
    }
  }

  private static Decision release(Kind kind, Hold ended, Books books) {
    Account account = books.account(ended.account());
    return Decision.onHold(
        List.of(move(kind, account, BigDecimal.ZERO, ended.remaining().negate())), ended);
  }

  static Decision capture(Capture capture, Books books) {
    Hold hold = openHold(capture.holdId(), books);
    Money taken =
        new Money(
            Objects.requireNonNullElse(capture.amount(), hold.remaining()),
            hold.amount().currency());
    checkRemains(hold, taken.amount());
    if (hold.account().equals(capture.to())) {
      throw Problem.SAME_ACCOUNT
          .because("A capture can't credit the account that it debits.")
          .on(hold.account());
    }
    List<Posting> postings = new ArrayList<>();
    Account payer = books.account(hold.account());
    postings.add(move(Kind.CAPTURE, payer, taken.amount().negate(), hold.remaining().negate()));
    if (capture.to() != null) {
      Account payee = books.account(capture.to());
      checkCurrency(payee.id(), payee.requireFunds().currency(), taken.currency());
      postings.add(move(Kind.CAPTURE, payee, taken.amount(), BigDecimal.ZERO));
    }
    return Decision.onHold(postings, hold.in(Hold.State.CAPTURED, taken, capture.to()));
  }

  static void checkRemains(Hold hold, BigDecimal wanted) {
    if (wanted.compareTo(hold.remaining()) > 0) {
      Currency currency = hold.amount().currency();
      throw Problem.CAPTURE_EXCEEDS_HOLD
          .because(
              "Hold %s has %s left, so %s can't be taken from it."
                  .formatted(
                      hold.id(),
                      new Money(hold.remaining(), currency).text(),
                      new Money(wanted, currency).text()))
          .on(hold.account());
    }
  }

  static Posting move(Kind kind, Account before, BigDecimal balance, BigDecimal held) {
    Funds was = before.requireFunds();
    Funds next;
    try {
      next = was.withBalance(was.balance().add(balance)).withHeld(was.held().add(held));
    } catch (Refusal tooLarge) {
      throw tooLarge.about("Account " + before.id()).on(before.id());
    }
    return post(kind, before, next);
  }

  /** The two rules that every change obeys: frozen money stays put, and nothing overdraws. */
  private static Posting post(Kind kind, Account before, Funds next) {
    Funds was =
        Objects.requireNonNullElseGet(
            before.funds(), () -> Funds.of(next.currency(), BigDecimal.ZERO));
    BigDecimal moved = next.balance().subtract(was.balance());
    if (moved.signum() != 0 && next.frozen()) {
      checkNotFrozen(before.id(), was);
    }
    if (next.available().signum() < 0) {
      throw overdraft(kind, before.id(), was, next).on(before.id()).withAvailable(was.available());
    }
    return new Posting(
        kind, new Account(before.id(), before.version() + 1, next), next.currency(), moved);
  }

  private static Refusal overdraft(Kind kind, AccountId id, Funds was, Funds next) {
    boolean sets = kind == Kind.CREATE || kind == Kind.SET || kind == Kind.IMPORT;
    if (sets && next.balance().signum() < 0 && next.creditLimit().signum() == 0) {
      return Problem.NEGATIVE_BALANCE.because("With no credit limit, a balance is never negative.");
    }
    return Problem.INSUFFICIENT_FUNDS.because(
        "Account %s %s, so %s would overdraw it."
            .formatted(
                id,
                was.available().compareTo(was.balance()) == 0
                    ? "holds " + was.balance().toPlainString()
                    : "has " + was.available().toPlainString() + " available",
                next.available().subtract(was.available()).toPlainString()));
  }

  static Funds active(Account account) {
    Funds funds = account.requireFunds();
    checkNotFrozen(account.id(), funds);
    return funds;
  }

  private static void checkNotFrozen(AccountId id, Funds funds) {
    if (funds.frozen()) {
      throw Problem.ACCOUNT_FROZEN.because("Account " + id + " is frozen.").on(id);
    }
  }

  static void checkCurrency(AccountId id, Currency own, Currency wanted) {
    if (!own.equals(wanted)) {
      throw Problem.CURRENCY_MISMATCH
          .because("Account %s is in %s, not %s.".formatted(id, own, wanted))
          .on(id);
    }
  }
}
