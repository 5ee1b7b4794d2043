package org.balanceservice.simulation;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Command;
import org.balanceservice.ledger.rules.Memo;
import org.balanceservice.ledger.rules.Preconditions;
import org.balanceservice.ledger.rules.Versions;

/** Creates, sets, adjusts and deletes a few accounts, often several in one transaction. */
final class Churn implements Workload {
  private final World world;
  private final Dice dice;
  private final List<AccountId> accounts;
  private final double deletions;
  private final List<Command> keyed = new ArrayList<>();

  Churn(World world) {
    this.world = world;
    this.dice = world.dice;
    accounts =
        IntStream.range(0, (int) dice.oneOf(2, 4, 10))
            .mapToObj(number -> new AccountId("a" + number))
            .toList();
    deletions = dice.oneOf(0.05, 0.5);
  }

  @Override
  public List<AccountId> accounts() {
    return accounts;
  }

  @Override
  public List<Command> next() {
    List<Command> group = new ArrayList<>();
    do {
      group.addAll(change(dice.oneOf(accounts)));
    } while (dice.chance(0.4));
    return group;
  }

  @Override
  public boolean toleratesDamage() {
    return true;
  }

  static List<Command> deletion(AccountId id) {
    return List.of(
        new Command.Import(id, BigDecimal.ZERO, null, null, null, Memo.NONE),
        new Command.Delete(id, Preconditions.NONE, Memo.NONE));
  }

  private List<Command> change(AccountId id) {
    if (!keyed.isEmpty() && dice.chance(0.15)) {
      return List.of(dice.recent(keyed));
    } else if (dice.chance(0.15)) {
      Versions none = new Versions(false, List.of());
      return List.of(world.database().newBalance(id, new Preconditions(none, null), Memo.NONE));
    } else if (dice.chance(deletions)) {
      return deletion(id);
    }
    Memo once = new Memo(null, null, "key" + keyed.size());
    keyed.add(
        dice.chance(0.2)
            ? new Command.Adjust(id, BigDecimal.ONE, null, Preconditions.NONE, once)
            : world.database().newBalance(id, Preconditions.NONE, once));
    return List.of(keyed.get(keyed.size() - 1));
  }
}
