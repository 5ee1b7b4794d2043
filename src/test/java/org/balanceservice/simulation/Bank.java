package org.balanceservice.simulation;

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
import org.balanceservice.ledger.rules.Memo;
import org.balanceservice.ledger.rules.Receipt;

/**
 * Moves a fixed sum between accounts by transfers and holds, and repeats what got no answer. It
 * keeps its own books from the answers alone, and in the end the database must agree with them.
 */
final class Bank implements Workload {
  static final int OPENING_BALANCE = 100;

  private final Dice dice;
  private final List<AccountId> accounts;
  private final List<Command> sent = new ArrayList<>();
  private final List<PlaceHold> holds = new ArrayList<>();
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
        require(first.accounts().equals(receipt.accounts()), "Another answer to a repeat", command);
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
    Map<AccountId, Integer> held = new HashMap<>();
    accepted.forEach(
        (command, receipt) -> {
          for (Leg leg : legsOf(command, receipt)) {
            moved.merge(leg.from(), -leg.amount().intValueExact(), Integer::sum);
            moved.merge(leg.to(), leg.amount().intValueExact(), Integer::sum);
          }
          if (command instanceof PlaceHold hold && !endedHolds.contains(hold.holdId())) {
            held.merge(hold.account(), hold.amount().intValueExact(), Integer::sum);
          }
        });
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
      return List.of(new Leg(receipt.hold().account(), capture.to(), capture.amount()));
    }
    return command instanceof Transfer transfer ? transfer.legs() : List.of();
  }

  private Command invent(String name) {
    if (dice.chance(0.55)) {
      return new Transfer(
          name, Stream.generate(this::leg).limit(1 + dice.below(3)).toList(), Memo.NONE);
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

  private Leg leg() {
    AccountId from = dice.oneOf(accounts);
    return new Leg(from, otherThan(from), amount(60));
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
