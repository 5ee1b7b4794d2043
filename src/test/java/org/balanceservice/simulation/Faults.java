package org.balanceservice.simulation;

import java.time.Duration;
import java.util.function.Consumer;

/** What befalls whole instances, and the database. */
final class Faults {
  private static final double LONGEST_OUTAGE = 3;

  private final World world;
  private final Dice dice;
  private final Cluster cluster;
  private Database backup;

  Faults(World world, Cluster cluster) {
    this.world = world;
    this.dice = world.dice;
    this.cluster = cluster;
  }

  void crash() {
    strike("crash", cluster::replace);
  }

  /** Reads still arrive for a while after the instance has left the fleet. */
  void stopCleanly() {
    strike("clean stop", node -> node.host.start("stop", 0, () -> stop(node)));
  }

  void freeze() {
    strike("freeze", node -> node.host.freeze(dice.nanosUpTo(LONGEST_OUTAGE)));
  }

  void suspend() {
    strike("suspend", node -> node.host.suspend(Dice.nanos(0.1) + dice.nanosUpTo(LONGEST_OUTAGE)));
  }

  void stepWallClock() {
    strike("clock step", node -> node.host.stepWallClock(dice.below(6000) - 4000));
  }

  void cutOff() {
    strike("cut-off", node -> node.connection.cut(dice.nanosUpTo(LONGEST_OUTAGE)));
  }

  /** As a starting instance does that took the fleet for dead, and then stalled. */
  void rename() {
    Duration lease = cluster.someLease();
    strike("rename", node -> world.database.ledger().rename(dice.id(), lease));
  }

  void evict() {
    strike("eviction", node -> node.tiers.near().clear());
  }

  void rebuildGate() {
    strike("rebuild", node -> node.host.start("gate", 0, () -> Cluster.attempt(node::buildGate)));
  }

  /** Takes a backup, or stops every instance and restores the one taken before. */
  void backUpOrRestore() {
    if (backup == null) {
      backup = world.database.backUp();
    } else {
      world.database = backup;
      backup = null;
      strike("restore", node -> cluster.boot());
    }
  }

  private void stop(Node node) {
    Cluster.attempt(node.heartbeat::stop);
    node.host.start("stop", dice.nanosUpTo(2), () -> cluster.replace(node));
  }

  private void strike(String fault, Consumer<Node> effect) {
    Node node = cluster.any();
    world.count(fault);
    world.trace(node.host, () -> fault);
    effect.accept(node);
  }
}
