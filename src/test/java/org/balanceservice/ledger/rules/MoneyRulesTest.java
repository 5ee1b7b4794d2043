package org.balanceservice.ledger.rules;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MoneyRulesTest {
  private static final List<AccountId> IDS =
      Stream.of("a", "b", "c", "d").map(AccountId::new).toList();
  private static final List<String> AMOUNTS =
      List.of("0", "0", "1", "-1", "0.01", "-0.01", "25", "-25", "999999999999999999");

  private final MemoryBooks books = new MemoryBooks();
  private final List<String> holds = new ArrayList<>();
  private final List<String> transfers = new ArrayList<>(List.of("none"));
  private final Multiset<String> shapes = HashMultiset.create();
  private final Set<Kind> kinds = EnumSet.noneOf(Kind.class);
  private final Set<Problem> problems = EnumSet.noneOf(Problem.class);
  private final Map<AccountId, BigDecimal> moved = new HashMap<>();

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5})
  void anyCommandsDoWhatASimpleModelDoes(long seed) {
    Random random = new Random(seed);
    BankModel model = new BankModel();
    for (int step = 0; step < 10_000; step++) {
      long now = step / 10;
      books.setClock(now);
      Command command = anyCommand(random, model, "n" + step);

      assertThat(apply(command))
          .as("step %d: %s", step, command)
          .isEqualTo(model.apply(command, now));

      for (AccountId id : IDS) {
        Funds funds = books.account(id).funds();
        assertThat(wallet(funds)).as("step %d: %s", step, command).isEqualTo(model.wallets.get(id));
        assertThat(funds == null ? 0 : funds.held().longValueExact()).isEqualTo(model.held(id));
      }
    }
    assertThat(kinds)
        .containsExactlyElementsOf(EnumSet.complementOf(EnumSet.of(Kind.IMPORT, Kind.SQL)));
    assertThat(problems)
        .contains(
            Problem.ACCOUNT_NOT_FOUND,
            Problem.INSUFFICIENT_FUNDS,
            Problem.ACCOUNT_FROZEN,
            Problem.CURRENCY_MISMATCH,
            Problem.OPEN_HOLDS,
            Problem.HOLD_ENDED,
            Problem.CAPTURE_EXCEEDS_HOLD,
            Problem.REVERSAL_EXCEEDS_TRANSFER,
            Problem.TRANSFER_NOT_FOUND,
            Problem.SAME_ACCOUNT)
        .allMatch(problem -> problem.status() < 500);
    assertThat(List.of("draw", "part", "rest")).allMatch(shape -> shapes.count(shape) > 10);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void withNoCreditAndNoHoldsABalanceIsNeverNegativeRoundedOrTooLarge(long seed) {
    Random random = new Random(seed);
    AccountId id = IDS.get(0);
    for (int i = 0; i < 10_000; i++) {
      BigDecimal amount = Money.parseAmount(AMOUNTS.get(random.nextInt(AMOUNTS.size())));
      String currency = random.nextInt(4) == 0 ? "JPY" : null;
      Versions ifMatch =
          random.nextInt(4) == 0
              ? Versions.ANY.only(books.account(id).version() - random.nextInt(2))
              : null;
      Preconditions conditions = new Preconditions(ifMatch, null);
      try {
        apply(
            switch (random.nextInt(3)) {
              case 0 ->
                  new Command.SetBalance(id, amount, currency, null, null, conditions, Memo.NONE);
              case 1 -> new Command.Adjust(id, amount, currency, conditions, Memo.NONE);
              default -> new Command.Delete(id, conditions, Memo.NONE);
            });
      } catch (Refusal refusal) {
        problems.add(refusal.problem());
      }
      assertThat(moved.getOrDefault(id, BigDecimal.ZERO)).isNotNegative();
    }
    assertThat(kinds).containsExactly(Kind.CREATE, Kind.SET, Kind.ADJUST, Kind.DELETE);
    assertThat(problems)
        .containsExactlyInAnyOrder(
            Problem.ACCOUNT_NOT_FOUND,
            Problem.PRECONDITION_FAILED,
            Problem.AMOUNT_TOO_PRECISE,
            Problem.AMOUNT_TOO_LARGE,
            Problem.NEGATIVE_BALANCE,
            Problem.ZERO_AMOUNT,
            Problem.INSUFFICIENT_FUNDS,
            Problem.CURRENCY_MISMATCH,
            Problem.BALANCE_NOT_ZERO);
  }

  /** Whether the command was accepted. Checks what holds for any posting. */
  private boolean apply(Command command) {
    Map<AccountId, Account> before = Maps.toMap(IDS, books::account);
    List<Posting> postings;
    try {
      postings = books.apply(command).postings();
    } catch (Refusal refusal) {
      problems.add(refusal.problem());
      return false;
    }
    Map<Currency, BigDecimal> sums = new HashMap<>();
    for (Posting posting : postings) {
      Account after = posting.after();
      Account was = before.get(after.id());
      assertThat(after.version()).isEqualTo(was.version() + 1);
      assertThat(posting.kind() == Kind.CREATE).isEqualTo(!was.exists());
      assertThat(posting.currency()).isEqualTo((was.exists() ? was : after).funds().currency());
      assertThat(moved.merge(after.id(), posting.moved(), BigDecimal::add))
          .isEqualByComparingTo(after.exists() ? after.funds().balance() : BigDecimal.ZERO);
      sums.merge(posting.currency(), posting.moved(), BigDecimal::add);
      kinds.add(posting.kind());
    }
    if (command instanceof Command.Transfer transfer) {
      transfers.add(transfer.id());
      shapes.add(transfer.holds().isEmpty() ? "plain" : "draw");
      shapes.add(transfer.reverses() == null ? "first" : transfer.legs() == null ? "rest" : "part");
      assertThat(postings).hasSameSizeAs(books.transfer(transfer.id()).balances());
      assertThat(sums.values()).allMatch(sum -> sum.signum() == 0);
    } else if (command instanceof Command.PlaceHold place) {
      holds.add(place.holdId());
    }
    return true;
  }

  private Command anyCommand(Random random, BankModel model, String name) {
    AccountId id = IDS.get(random.nextInt(IDS.size()));
    BigDecimal amount = BigDecimal.valueOf(random.nextInt(1, 8));
    List<String> candidates =
        model.open.isEmpty() || random.nextInt(5) == 0 ? holds : List.copyOf(model.open.keySet());
    String hold = candidates.isEmpty() ? null : candidates.get(random.nextInt(candidates.size()));
    Preconditions none = Preconditions.NONE;
    return switch (random.nextInt(hold == null ? 8 : 14)) {
      case 0 ->
          new Command.Open(
              id, random.nextInt(3) == 0 ? "JPY" : "CNY", none, Memo.NONE, Metadata.NONE);
      case 1 ->
          new Command.SetBalance(
              id,
              BigDecimal.valueOf(5L * random.nextInt(-1, 3)),
              null,
              null,
              null,
              none,
              Memo.NONE);
      case 2 ->
          new Command.Adjust(
              id, random.nextBoolean() ? amount : amount.negate(), null, none, Memo.NONE);
      case 3 ->
          new Command.Patch(
              id, BigDecimal.valueOf(random.nextInt(10)), random.nextInt(6) == 0, none, Memo.NONE);
      case 4 -> new Command.Delete(id, none, Memo.NONE);
      case 5, 6, 12 -> {
        var legs = Stream.generate(() -> anyLeg(random, hold)).limit(random.nextInt(1, 4)).toList();
        yield new Command.Transfer(name, legs, null, Memo.NONE, Metadata.NONE);
      }
      case 13 -> anyReversal(random, name, hold);
      case 7 ->
          new Command.PlaceHold(
              name, id, amount, Duration.ofSeconds(random.nextInt(1, 5)), Memo.NONE);
      case 8, 9 ->
          new Command.Capture(
              hold,
              random.nextBoolean() ? amount : null,
              random.nextBoolean() ? id : null,
              Memo.NONE);
      case 10 -> new Command.VoidHold(hold, Memo.NONE);
      default -> new Command.Expire(hold);
    };
  }

  /** Most run against a leg of a recent transfer. */
  private Command anyReversal(Random random, String name, String hold) {
    String original = transfers.get(Math.max(0, transfers.size() - random.nextInt(1, 5)));
    original = random.nextInt(20) == 0 ? "none" : original;
    List<LegRequest> legs = new ArrayList<>();
    if (books.transfer(original) != null) {
      for (Leg leg : books.transfer(original).legs()) {
        BigDecimal amount = BigDecimal.valueOf(random.nextInt(1, 3));
        legs.add(
            random.nextInt(8) == 0
                ? anyLeg(random, hold)
                : new LegRequest(leg.to(), null, leg.from(), amount));
      }
    }
    boolean rest = legs.isEmpty() || random.nextInt(3) == 0;
    return new Command.Transfer(name, rest ? null : legs, original, Memo.NONE, Metadata.NONE);
  }

  private static LegRequest anyLeg(Random random, String hold) {
    int from = random.nextInt(IDS.size());
    int to = (from + random.nextInt(1, IDS.size())) % IDS.size();
    if (hold != null && random.nextInt(3) == 0) {
      return new LegRequest(null, hold, IDS.get(to), BigDecimal.valueOf(random.nextInt(1, 4)));
    }
    return new LegRequest(
        IDS.get(from), null, IDS.get(to), BigDecimal.valueOf(random.nextInt(1, 8)));
  }

  private static BankModel.Wallet wallet(Funds funds) {
    return funds == null
        ? null
        : new BankModel.Wallet(
            funds.currency().code(),
            funds.balance().longValueExact(),
            funds.creditLimit().longValueExact(),
            funds.frozen());
  }
}
