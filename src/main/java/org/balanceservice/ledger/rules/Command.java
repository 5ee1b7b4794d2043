package org.balanceservice.ledger.rules;

import static org.balanceservice.ledger.rules.Identity.spelt;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A request to change the books. Constructors refuse what is wrong whatever the accounts hold, and
 * {@link MoneyRules} decides the rest. A new one does not compile without its subject, its identity
 * and its rule.
 *
 * <p>Amounts come from {@link Money#parseAmount}, and a null currency is the account's own or, for
 * a new account, the default.
 */
public sealed interface Command extends Work {
  Subject subject();

  /** The accounts that it names. {@link Books#accountsOf} adds those of holds and transfers. */
  List<AccountId> accounts();

  /** The holds that it draws on or ends. */
  default List<String> holds() {
    return List.of();
  }

  /** The transfer that it sends back, if any. */
  default @Nullable String reverses() {
    return null;
  }

  /** For the account or transfer that it creates. It is no part of the identity. */
  default Metadata metadata() {
    return Metadata.NONE;
  }

  /** The currency that it names, if any. */
  default @Nullable String currency() {
    return null;
  }

  /** Whether it opens its account if there is none. */
  default boolean opens() {
    return false;
  }

  Memo memo();

  /** What a repeat must equal. A field that was left out counts as its default. */
  Identity identity(Books books);

  /** The postings that it leads to, or a {@link Refusal}. */
  Decision decide(Books books);

  @Override
  default List<Command> commands() {
    return List.of(this);
  }

  /** Four keys of metadata cost about as much as a leg. */
  @Override
  default int size() {
    return legCount() + metadata().entries().size() / 4;
  }

  /** Any command but a transfer counts as one. */
  default int legCount() {
    return 1;
  }

  /** A command on one account. */
  sealed interface OnAccount extends Command {
    AccountId id();

    Preconditions conditions();

    @Override
    default Subject subject() {
      return new Subject(Subject.Role.ACCOUNT, id().value());
    }

    @Override
    default List<AccountId> accounts() {
      return List.of(id());
    }
  }

  /** A command that ends a hold. */
  sealed interface EndHold extends Command {
    String holdId();

    @Override
    default Subject subject() {
      return new Subject(Subject.Role.HOLD_TO_END, holdId());
    }

    @Override
    default List<AccountId> accounts() {
      return List.of();
    }

    @Override
    default List<String> holds() {
      return List.of(holdId());
    }
  }

  /** Creates an account or sets its balance. The terms, if given, must be the account's. */
  record SetBalance(
      AccountId id,
      BigDecimal balance,
      @Nullable String currency,
      @Nullable BigDecimal creditLimit,
      @Nullable Boolean frozen,
      Preconditions conditions,
      Memo memo)
      implements OnAccount {
    public SetBalance {
      Currency.checkCode(currency);
    }

    @Override
    public boolean opens() {
      return true;
    }

    @Override
    public Identity identity(Books books) {
      return onAccount(
          this, "SET\n" + spelt(balance), funds -> funds.hasTerms(creditLimit, frozen));
    }

    @Override
    public Decision decide(Books books) {
      return MoneyRules.set(this, books);
    }
  }

  /** Credits or debits an account. */
  record Adjust(
      AccountId id,
      BigDecimal amount,
      @Nullable String currency,
      Preconditions conditions,
      Memo memo)
      implements OnAccount {
    public Adjust {
      Currency.checkCode(currency);
      if (amount.signum() == 0) {
        throw Problem.ZERO_AMOUNT.because("An adjustment of zero would change nothing.");
      }
    }

    @Override
    public Identity identity(Books books) {
      return onAccount(this, "ADJUST\n" + spelt(amount), funds -> true);
    }

    @Override
    public Decision decide(Books books) {
      return MoneyRules.adjust(this, books);
    }
  }

  /** Deletes an empty account. */
  record Delete(AccountId id, Preconditions conditions, Memo memo) implements OnAccount {

    @Override
    public Identity identity(Books books) {
      return onAccount(this, "DELETE\n0", funds -> true);
    }

    @Override
    public Decision decide(Books books) {
      return MoneyRules.delete(this, books);
    }
  }

  /** Opens an empty account, unless it exists. */
  record Open(
      AccountId id,
      @Nullable String currency,
      Preconditions conditions,
      Memo memo,
      Metadata metadata)
      implements OnAccount {
    public Open {
      Currency.checkCode(currency);
    }

    @Override
    public boolean opens() {
      return true;
    }

    @Override
    public Identity identity(Books books) {
      return onAccount(this, "OPEN\n0", funds -> true);
    }

    @Override
    public Decision decide(Books books) {
      return MoneyRules.open(this, books);
    }
  }

  /** Changes an account's terms. A null leaves that one as it is. */
  record Patch(
      AccountId id,
      @Nullable BigDecimal creditLimit,
      @Nullable Boolean frozen,
      Preconditions conditions,
      Memo memo)
      implements OnAccount {
    public Patch {
      checkLimit(creditLimit);
      if (creditLimit == null && frozen == null) {
        throw Problem.INVALID_BODY.because("Give 'creditLimit', 'frozen' or both.");
      }
    }

    @Override
    public Identity identity(Books books) {
      return onAccount(this, "PATCH\n" + spelt(creditLimit) + " " + frozen, funds -> true);
    }

    @Override
    public Decision decide(Books books) {
      return MoneyRules.patch(this, books);
    }
  }

  /** Makes an account what a row of a file says. A null term is left as it is. */
  record Import(
      AccountId id,
      BigDecimal balance,
      @Nullable String currency,
      @Nullable BigDecimal creditLimit,
      @Nullable Boolean frozen,
      Memo memo)
      implements OnAccount {
    public Import {
      Currency.checkCode(currency);
      checkLimit(creditLimit);
    }

    @Override
    public boolean opens() {
      return true;
    }

    @Override
    public Preconditions conditions() {
      return Preconditions.NONE;
    }

    @Override
    public Identity identity(Books books) {
      String fields = spelt(balance) + " " + spelt(creditLimit) + " " + frozen;
      return onAccount(this, "IMPORT\n" + fields, funds -> true);
    }

    @Override
    public Decision decide(Books books) {
      return MoneyRules.importRow(this, books);
    }
  }

  /**
   * Applies all of its legs or none. A reversal with null for legs sends back all that remains.
   *
   * @param originalLegs how many the transfer that it reverses has, which only its size depends on
   */
  record Transfer(
      String id,
      @Nullable List<LegRequest> legs,
      @Nullable String reverses,
      Memo memo,
      Metadata metadata,
      int originalLegs)
      implements Command {
    public static final int MAX_LEGS = 100;

    /** A reversal is taken to be of the largest transfer. */
    public Transfer(
        String id,
        @Nullable List<LegRequest> legs,
        @Nullable String reverses,
        Memo memo,
        Metadata metadata) {
      this(id, legs, reverses, memo, metadata, reverses == null ? 0 : MAX_LEGS);
    }

    public Transfer {
      checkId(id);
      if (reverses != null) {
        checkId(reverses);
      }
      if (legs == null ? reverses == null : legs.isEmpty() || legs.size() > MAX_LEGS) {
        throw Problem.INVALID_BODY.because(
            "A transfer has 1 to "
                + MAX_LEGS
                + " 'legs'. Only one with 'reverses' may leave them out.");
      }
      for (int i = 0; legs != null && i < legs.size(); i++) {
        LegRequest leg = legs.get(i);
        if (leg.amount().signum() <= 0) {
          throw notPositive(leg.amount(), "The amount of leg " + (i + 1)).atLeg(i + 1);
        } else if (leg.to().equals(leg.from())) {
          throw Problem.SAME_ACCOUNT
              .because("Leg %d goes from account %s to itself.".formatted(i + 1, leg.to()))
              .on(leg.to())
              .atLeg(i + 1);
        }
      }
    }

    public static void checkId(String id) {
      AccountId.check(id, Problem.INVALID_TRANSFER_ID, "a transfer id");
    }

    @Override
    public List<AccountId> accounts() {
      List<AccountId> named = new ArrayList<>();
      for (LegRequest leg : givenLegs()) {
        if (leg.from() != null) {
          named.add(leg.from());
        }
        named.add(leg.to());
      }
      return named;
    }

    @Override
    public List<String> holds() {
      return givenLegs().stream().map(LegRequest::hold).filter(Objects::nonNull).toList();
    }

    @Override
    public int legCount() {
      return Math.max(legs == null ? 1 : legs.size(), originalLegs);
    }

    public Transfer withOriginalLegs(int count) {
      return new Transfer(id, legs, reverses, memo, metadata, count);
    }

    @Override
    public Subject subject() {
      return new Subject(Subject.Role.NEW_TRANSFER, id);
    }

    @Override
    public Identity identity(Books books) {
      StringJoiner fields =
          new StringJoiner(" ", "TRANSFER\n", reverses == null ? "" : " <" + reverses).add(id);
      givenLegs().forEach(leg -> fields.add(leg.spelt()));
      return new Identity(fields.toString(), memo);
    }

    @Override
    public Decision decide(Books books) {
      return TransferRules.decide(this, books);
    }

    private List<LegRequest> givenLegs() {
      return legs == null ? List.of() : legs;
    }
  }

  /** Reserves funds. */
  record PlaceHold(String holdId, AccountId account, BigDecimal amount, Duration life, Memo memo)
      implements Command {
    public PlaceHold {
      Hold.checkId(holdId);
      checkPositive(amount, "The amount of a hold");
      if (life.toSeconds() < 1 || life.compareTo(Hold.LONGEST_LIFE) > 0) {
        throw Problem.INVALID_BODY.because(
            "The field 'expiresInSeconds' must be 1 to " + Hold.LONGEST_LIFE.toSeconds() + ".");
      }
    }

    @Override
    public List<AccountId> accounts() {
      return List.of(account);
    }

    @Override
    public Subject subject() {
      return new Subject(Subject.Role.NEW_HOLD, holdId);
    }

    @Override
    public Identity identity(Books books) {
      return new Identity(
          "HOLD\n%s %s %s %s".formatted(holdId, account, spelt(amount), life.toSeconds()), memo);
    }

    @Override
    public Decision decide(Books books) {
      return MoneyRules.place(this, books);
    }
  }

  /** Debits the amount, all that remains for null, credits {@code to}, and releases the rest. */
  record Capture(String holdId, @Nullable BigDecimal amount, @Nullable AccountId to, Memo memo)
      implements EndHold {
    public Capture {
      Hold.checkId(holdId);
      if (amount != null) {
        checkPositive(amount, "The amount of a capture");
      }
    }

    @Override
    public List<AccountId> accounts() {
      return to == null ? List.of() : List.of(to);
    }

    @Override
    public Identity identity(Books books) {
      Hold hold = books.requireHold(holdId);
      BigDecimal taken = amount == null ? hold.remaining() : amount;
      return new Identity(
          "CAPTURE\n%s %s %s".formatted(holdId, spelt(taken), to == null ? "" : to),
          hold.memoOfEnding(memo));
    }

    @Override
    public Decision decide(Books books) {
      return MoneyRules.capture(this, books);
    }
  }

  /** Releases a hold. */
  record VoidHold(String holdId, Memo memo) implements EndHold {
    public VoidHold {
      Hold.checkId(holdId);
    }

    @Override
    public Identity identity(Books books) {
      return new Identity("VOID\n" + holdId, books.requireHold(holdId).memoOfEnding(memo));
    }

    @Override
    public Decision decide(Books books) {
      return MoneyRules.voidHold(this, books);
    }
  }

  /** Releases a hold if it is open and its time has come. */
  record Expire(String holdId) implements EndHold {
    @Override
    public Memo memo() {
      return Memo.NONE;
    }

    @Override
    public Identity identity(Books books) {
      return new Identity("EXPIRE\n" + holdId, memo());
    }

    @Override
    public Decision decide(Books books) {
      return MoneyRules.expire(this, books);
    }
  }

  private static Identity onAccount(OnAccount command, String operation, Predicate<Funds> expects) {
    String currency = command.currency();
    return new Identity(
        operation,
        command.conditions(),
        command.memo(),
        expects.and(funds -> currency == null || currency.equals(funds.currency().code())));
  }

  private static void checkPositive(BigDecimal amount, String what) {
    if (amount.signum() <= 0) {
      throw notPositive(amount, what);
    }
  }

  private static Refusal notPositive(BigDecimal amount, String what) {
    return (amount.signum() == 0 ? Problem.ZERO_AMOUNT : Problem.NEGATIVE_AMOUNT)
        .because(what + " must be above zero.");
  }

  private static void checkLimit(@Nullable BigDecimal limit) {
    if (limit != null && limit.signum() < 0) {
      throw Problem.NEGATIVE_AMOUNT.because("A credit limit is never negative.");
    }
  }
}
