package org.balanceservice.simulation;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import org.balanceservice.account.Refusal;
import org.balanceservice.freshness.Floors;
import org.balanceservice.settings.BalanceSettings.Caching;
import org.balanceservice.settings.BalanceSettings.OnWrite;

/** The running instances, their settings and their background work. */
final class Cluster {
  private static final double RETRY = 0.1;

  final List<Node> nodes = new ArrayList<>();
  Checker checker;

  private final World world;
  private final Dice dice;
  private final int size;
  private final boolean mixedLeases;
  private final int maxEntries;
  private final Floors.Limits floors;
  private final Duration ttl;
  private final double nearOff;
  private final double stampEvery;
  private final Duration logLife;
  private final double buildEvery;

  Cluster(World world) {
    this.world = world;
    dice = world.dice;
    size = (int) dice.oneOf(1, 2, 2, 2, 3, 3);
    mixedLeases = dice.chance(0.3);
    maxEntries = (int) dice.oneOf(2, 8, 1000, 1000);
    floors = new Floors.Limits(seconds(0.1, 2, 600, 600), (int) dice.oneOf(4, 12, 1000, 1000));
    ttl = seconds(2, 600, 600);
    nearOff = dice.oneOf(0, 0.5, 1);
    stampEvery = dice.oneOf(0.2, 0.5, 3);
    logLife = seconds(0, 0.5, 600, 600);
    buildEvery = dice.oneOf(0.3, 1.5);
  }

  /** Starts every instance at once, on whatever database the world has now. */
  void boot() {
    nodes.forEach(node -> node.host.crash());
    nodes.clear();
    checker = new Checker(world.database);
    for (int i = 0; i < size; i++) {
      nodes.add(start());
    }
  }

  Node any() {
    return dice.oneOf(nodes);
  }

  Duration someLease() {
    return mixedLeases ? seconds(0.4, 1, 2) : Duration.ofSeconds(1);
  }

  /** Kills the instance, and starts another in its place. */
  void replace(Node node) {
    node.host.crash();
    nodes.replaceAll(running -> running.equals(node) ? start() : running);
  }

  /** Returns false if the database or the instance refused the work. */
  static boolean attempt(Runnable work) {
    try {
      work.run();
      return true;
    } catch (Refusal refusal) {
      return false;
    }
  }

  private Node start() {
    Caching caching =
        new Caching(
            ttl, ttl, dice.chance(nearOff) ? 0 : 100, dice.oneOf(List.of(OnWrite.values())));
    Node node = world.node(new Node.Settings(someLease(), maxEntries, floors, caching));
    repeat(node, "heartbeat", () -> node.beat().toNanos());
    every(node, "roster", dice.oneOf(0.2, 0.8), node.roster::look);
    every(node, "stamper", stampEvery, node.upkeep::stamp);
    every(node, "pruner", logLife.toSeconds() > 1 ? 10 : 0.6, () -> node.upkeep.prune(logLife));
    every(node, "refresher", 1, () -> refresh(node));
    every(node, "gate", buildEvery, () -> buildIfOpen(node));
    return node;
  }

  private void refresh(Node node) {
    if (node.refresher.refresh()) {
      world.count("refresh");
    }
  }

  private static void buildIfOpen(Node node) {
    if (!node.tiers.gate().fill().closed()) {
      node.buildGate();
    }
  }

  private void every(Node node, String kind, double longestPause, Runnable work) {
    repeat(
        node,
        kind,
        () -> {
          work.run();
          return dice.nanosUpTo(longestPause);
        });
  }

  /** The work returns the pause before its next round, for which it holds no thread. */
  private void repeat(Node node, String kind, LongSupplier work) {
    node.host.start(kind, dice.nanosUpTo(RETRY), () -> round(node, kind, work));
  }

  private void round(Node node, String kind, LongSupplier work) {
    if (!attempt(() -> node.host.start(kind, work.getAsLong(), () -> round(node, kind, work)))) {
      repeat(node, kind, work);
    }
  }

  private Duration seconds(double... choices) {
    return Duration.ofNanos(Dice.nanos(dice.oneOf(choices)));
  }
}
