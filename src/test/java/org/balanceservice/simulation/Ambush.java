package org.balanceservice.simulation;

import java.time.Duration;
import java.util.List;
import org.balanceservice.freshness.LogUpkeep;

/**
 * Makes other things happen exactly between two steps of an instance. Chance alone hits the narrow
 * gaps too seldom.
 */
final class Ambush {
  private static final List<String> CALLS =
      List.of(
          ("nextTicket,nextTicket,renew,join,entriesAfter,entriesAfter,fleet,members,leave,remove,"
                  + "rename,unstamped,prunable,markPruned,deleteThrough,load,commit,get,scan,reset")
              .split(","));

  private final World world;
  private final Dice dice;
  private final Cluster cluster;
  private final Workload workload;

  Ambush(World world, Cluster cluster, Workload workload) {
    this.world = world;
    this.dice = world.dice;
    this.cluster = cluster;
    this.workload = workload;
  }

  void lay() {
    Node node = cluster.any();
    if (dice.chance(0.5)) {
      node.host.before(dice.oneOf(CALLS), () -> spring(node));
    } else {
      node.host.after(dice.oneOf(CALLS), () -> spring(node));
    }
  }

  private void spring(Node node) {
    if (world.isCalm()) {
      return;
    }
    world.count("ambush");
    world.trace(node.host, () -> "is ambushed");
    LogUpkeep upkeep = new LogUpkeep(node.database.ledger(), 100);
    List<Runnable> events =
        List.of(
            workload::write,
            workload::plainSql,
            workload::importAccounts,
            () -> workload.readAll(cluster.any()),
            upkeep::stamp,
            () -> upkeep.prune(Duration.ZERO));
    double longestStall = dice.oneOf(0, 0.02, 0.4, 1.2);
    do {
      world.scheduler.sleep(dice.nanosUpTo(longestStall));
      dice.oneOf(events).run();
    } while (dice.chance(0.6));
    world.scheduler.sleep(dice.nanosUpTo(longestStall));
    // The next beat heals most mistakes, so look at once, and sometimes keep that beat from coming.
    node.host.start("ambush", dice.nanosUpTo(0.05), () -> workload.readAll(node));
    if (dice.chance(0.1)) {
      node.host.start("ambush", dice.nanosUpTo(0.02), () -> node.connection.cut(Dice.nanos(1)));
    }
  }
}
