package org.balanceservice.simulation;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.balanceservice.cache.freshness.Floors;
import org.balanceservice.cache.freshness.Unavailable;
import org.balanceservice.ledger.rules.Refusal;
import org.balanceservice.settings.BalanceSettings.Caching;
import org.balanceservice.settings.BalanceSettings.OnWrite;

/** The running instances, their settings and their background work. */
final class Cluster {
  private static final double FOREVER = 3000;

  final List<Node> nodes = new ArrayList<>();
  Consumer<Node> afterBuild = node -> {};

  private final World world;
  private final Dice dice;
  private final boolean mixedLeases;
  private final int maxLines;
  private final Floors.Limits floors;
  private final Duration ttl;
  private final double nearOff;
  private final double buildEvery;

  Cluster(World world) {
    this.world = world;
    dice = world.dice;
    mixedLeases = dice.chance(0.3);
    maxLines = (int) dice.oneOf(2, 8, 24, 1000);
    floors =
        new Floors.Limits(
            dice.duration(0.1, 2, FOREVER, FOREVER), (int) dice.oneOf(4, 12, 1000, 1000));
    ttl = dice.duration(2, FOREVER, FOREVER);
    nearOff = dice.oneOf(0, 0, 0.5, 1);
    buildEvery = dice.oneOf(0.3, 1.5);
    for (double size = dice.oneOf(1, 2, 2, 2, 3, 3); size > 0; size--) {
      nodes.add(start());
    }
  }

  Node any() {
    return dice.oneOf(nodes);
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
    } catch (Refusal | Unavailable refusal) {
      return false;
    }
  }

  private Node start() {
    Duration lease = mixedLeases ? dice.duration(1, 1, 3) : dice.duration(1);
    Caching caching =
        new Caching(
            ttl, ttl, dice.chance(nearOff) ? 0 : 100, dice.oneOf(List.of(OnWrite.values())));
    Node node = world.node(new Node.Settings(lease, maxLines, floors, caching));
    node.keepBeating();
    every(node, "refresher", 1, () -> refresh(node));
    every(node, "gate", buildEvery, () -> buildIfOpen(node));
    return node;
  }

  private void refresh(Node node) {
    if (node.refresher.refresh()) {
      world.count("refresh");
    }
  }

  /** A gate that closes too soon is wrong only briefly, so its instance is asked at once. */
  void buildGate(Node node) {
    node.buildGate();
    afterBuild.accept(node);
  }

  private void buildIfOpen(Node node) {
    if (!node.tiers.gate().fill().closed()) {
      buildGate(node);
    }
  }

  private void every(Node node, String kind, double longestPause, Runnable work) {
    node.host.start(
        kind,
        dice.nanosUpTo(longestPause),
        () -> {
          attempt(work);
          every(node, kind, longestPause, work);
        });
  }
}
