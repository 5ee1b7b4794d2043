package org.balanceservice.simulation;

import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.balanceservice.ledger.commit.AccountSink.Accepted;
import org.balanceservice.ledger.commit.AccountSink.Result;
import org.balanceservice.ledger.rules.Account;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Command;
import org.balanceservice.ledger.rules.Command.Capture;
import org.balanceservice.ledger.rules.Command.PlaceHold;
import org.balanceservice.ledger.rules.Command.Transfer;
import org.balanceservice.ledger.rules.Funds;
import org.balanceservice.ledger.rules.Hold;
import org.balanceservice.ledger.rules.Leg;
import org.balanceservice.ledger.rules.LegRequest;
import org.balanceservice.ledger.rules.Memo;
import org.balanceservice.ledger.rules.Metadata;
import org.balanceservice.ledger.rules.Receipt;
import org.balanceservice.ledger.rules.Subject;

/**
 * Moves a fixed sum between accounts by transfers, holds and reversals, and repeats what got no
 * answer. It keeps its own books from the answers alone, and in the end the database must agree
 * with them.
 */
final class Bank implements Workload {
  static final int OPENING_BALANCE = 100;

  private final Dice dice;
  private final List<AccountId> accounts;
  private final List<Command> sent = new ArrayList<>();
  private final List<PlaceHold> holds = new ArrayList<>();
  private final List<Transfer> transfers = new ArrayList<>();
  private final Multiset<Command> unanswered = LinkedHashMultiset.create();
  private final Map<Command, Receipt> accepted = new HashMap<>();
  private final Set<String> endedHolds = new HashSet<>();

  Bank(Dice dice, int size) {
    this.dice = dice;
    accounts = IntStream.range(0, size).mapToObj(number -> new AccountId("b" + number)).toList();
  }

  List<Command> opening() {
    BigDecimal balance = BigDecimal.valueOf(OPENING_BALANCE);
    return accounts.stream()
        .<Command>map(id -> new Command.Import(id, balance, null, null, null, Memo.NONE))
        .toList();
  }

  @Override
  public List<AccountId> accounts() {
    return accounts;
  }

  @Override
  public List<Command> next() {
    List<Command> group = new ArrayList<>();
    do {
      if (!unanswered.isEmpty() && dice.chance(0.3)) {
        group.add(dice.recent(inDoubt()));
      } else if (!sent.isEmpty() && dice.chance(0.1)) {
        group.add(dice.oneOf(sent));
      } else {
        sent.add(invent("r" + sent.size()));
        group.add(sent.get(sent.size() - 1));
      }
    } while (dice.chance(0.3));
    unanswered.addAll(group);
    return group;
  }

  @Override
  public boolean toleratesDamage() {
    return false;
  }

  @Override
  public void answered(Command command, Result result) {
    unanswered.remove(command);
    if (result instanceof Accepted success) {
      Receipt receipt = success.receipt();
      Receipt first = accepted.putIfAbsent(command, receipt);
      if (first != null && command instanceof Transfer) {
        require(
            first.accounts().equals(receipt.accounts())
                && first.transfer().equals(receipt.transfer()),
            "Another answer to a repeat",
            command);
      }
      if (receipt.hold() != null && receipt.hold().state() != Hold.State.OPEN) {
        endedHolds.add(receipt.hold().id());
      }
    }
  }

  @Override
  public void audit(List<Account> all) {
    int sum = 0;
    for (Account account : all) {
      require(
          account.exists() && account.requireFunds().available().signum() >= 0, "Overdrawn", all);
      sum += account.requireFunds().balance().intValueExact();
    }
    require(sum == OPENING_BALANCE * accounts.size(), "Does not add up", all);
  }

  @Override
  public List<Command> inDoubt() {
    return List.copyOf(unanswered.elementSet());
  }

  @Override
  public void close(List<Account> all) {
    Map<AccountId, Integer> moved = new HashMap<>();
    Map<String, Integer> reserved = new HashMap<>();
    Map<List<Object>, Integer> reversible = new HashMap<>();
    accepted.forEach(
        (command, receipt) -> {
          for (Leg leg : legsOf(command, receipt)) {
            int amount = leg.amount().intValueExact();
            moved.merge(leg.from(), -amount, Integer::sum);
            moved.merge(leg.to(), amount, Integer::sum);
            reversible.merge(
                List.of(command.subject(), leg.from(), leg.to()), amount, Integer::sum);
            if (leg.hold() != null) {
              reserved.merge(leg.hold(), -amount, Integer::sum);
            }
            if (command.reverses() != null) {
              var original = new Subject(Subject.Role.NEW_TRANSFER, command.reverses());
              reversible.merge(List.of(original, leg.to(), leg.from()), -amount, Integer::sum);
            }
          }
          if (command instanceof PlaceHold hold) {
            reserved.merge(hold.holdId(), hold.amount().intValueExact(), Integer::sum);
          }
        });
    reserved.forEach((hold, left) -> require(left >= 0, "Took more than the hold", hold));
    reversible.forEach((pair, left) -> require(left >= 0, "Sent back more than was paid", pair));
    Map<AccountId, Integer> held = new HashMap<>();
    for (PlaceHold hold : holds) {
      if (!endedHolds.contains(hold.holdId())) {
        held.merge(hold.account(), reserved.getOrDefault(hold.holdId(), 0), Integer::sum);
      }
    }
    for (Account account : all) {
      Funds funds = account.requireFunds();
      require(
          funds.balance().intValueExact() == OPENING_BALANCE + moved.getOrDefault(account.id(), 0)
              && funds.held().intValueExact() == held.getOrDefault(account.id(), 0),
          "Not each request once",
          account);
    }
  }

  private static List<Leg> legsOf(Command command, Receipt receipt) {
    if (command instanceof Capture capture) {
      return List.of(
          new Leg(receipt.hold().account(), capture.to(), capture.amount(), capture.holdId()));
    }
    return command instanceof Transfer ? receipt.transfer().legs() : List.of();
  }

  private Command invent(String name) {
    if (!transfers.isEmpty() && dice.chance(0.15)) {
      Transfer original = dice.recent(transfers);
      LegRequest paid = dice.oneOf(original.legs());
      var part = List.of(new LegRequest(paid.to(), null, payerOf(paid), amount(20)));
      return new Transfer(
          name, dice.chance(0.4) ? null : part, original.id(), Memo.NONE, Metadata.NONE);
    } else if (dice.chance(0.55)) {
      List<LegRequest> legs = Stream.generate(this::leg).limit(1 + dice.below(3)).toList();
      transfers.add(new Transfer(name, legs, null, Memo.NONE, Metadata.NONE));
      return transfers.get(transfers.size() - 1);
    } else if (holds.isEmpty() || dice.chance(0.4)) {
      Duration life = Duration.ofSeconds(dice.chance(0.5) ? 1 : 3600);
      holds.add(new PlaceHold(name, dice.oneOf(accounts), amount(40), life, Memo.NONE));
      return holds.get(holds.size() - 1);
    } else if (dice.chance(0.3)) {
      return new Command.Expire(dice.oneOf(holds).holdId());
    }
    PlaceHold hold = dice.recent(holds);
    return dice.chance(0.3)
        ? new Command.VoidHold(hold.holdId(), Memo.NONE)
        : new Capture(hold.holdId(), amount(20), otherThan(hold.account()), Memo.NONE);
  }

  private LegRequest leg() {
    if (!holds.isEmpty() && dice.chance(0.25)) {
      PlaceHold hold = dice.recent(holds);
      return new LegRequest(null, hold.holdId(), otherThan(hold.account()), amount(12));
    }
    AccountId from = dice.oneOf(accounts);
    return new LegRequest(from, null, otherThan(from), amount(60));
  }

  private AccountId payerOf(LegRequest leg) {
    return leg.hold() == null
        ? leg.from()
        : Iterables.find(holds, hold -> hold.holdId().equals(leg.hold())).account();
  }

  private AccountId otherThan(AccountId id) {
    return dice.oneOf(accounts.stream().filter(other -> !other.equals(id)).toList());
  }

  private BigDecimal amount(int most) {
    return BigDecimal.valueOf(1 + dice.below(most));
  }

  private static void require(boolean holds, String otherwise, Object subject) {
    if (!holds) {
      throw new AssertionError(otherwise + ": " + subject);
    }
  }
}
