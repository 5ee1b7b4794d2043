package org.balanceservice.simulation;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.Change;
import org.balanceservice.account.Versions;
import org.balanceservice.account.Write;
import org.balanceservice.account.Write.Conditions;
import org.balanceservice.account.Write.Operation;
import org.balanceservice.freshness.Acknowledger.Outcome;
import org.balanceservice.service.Reading;

/** What callers and operators do. Every answer goes to the checker. */
final class Workload {
  private final World world;
  private final Dice dice;
  private final Cluster cluster;
  private final List<AccountId> accounts;
  private final double deletions;
  private final List<Write> keyed = new ArrayList<>();

  Workload(World world, Cluster cluster) {
    this.world = world;
    this.dice = world.dice;
    this.cluster = cluster;
    accounts =
        IntStream.range(0, (int) dice.oneOf(2, 4, 10))
            .mapToObj(number -> new AccountId("a" + number))
            .toList();
    deletions = dice.oneOf(0.05, 0.5);
  }

  void read() {
    read(cluster.any(), someAccounts(dice.chance(0.2) ? 3 : 1), 0);
  }

  void readAll(Node node) {
    read(node, accounts, 0);
  }

  void write() {
    Node node = cluster.any();
    List<Write> group = new ArrayList<>();
    do {
      group.addAll(someWrites(node.database));
    } while (dice.chance(0.2));
    change(
        node,
        "write",
        () -> node.writes.write(group),
        results -> results.stream().map(node.database::toldBy).toList());
  }

  void importAccounts() {
    Node node = cluster.any();
    List<AccountId> ids = someAccounts(3);
    change(
        node,
        "import",
        () -> {
          List<Change> changes = node.connection.call("import", () -> bulkChange(node, ids));
          return node.acknowledger.waitOut().thenApply(outcome -> changes);
        },
        changes -> changes);
  }

  /** Nobody acknowledges it, so each instance is asked just as its lease must have shown it. */
  void plainSql() {
    List<AccountId> ids = someAccounts(1);
    Node any = cluster.any();
    List<Change> changes =
        dice.chance(0.8) ? List.of(any.database.plainSql(ids.get(0))) : bulkChange(any, ids);
    world.count("plain SQL");
    world.trace(any.host, () -> "plain SQL commits " + changes);
    cluster.nodes.forEach(node -> read(node, ids, node.longestLease().toNanos() + 1));
  }

  /** Whether every instance now takes a write and serves it, and no write waits out a lease. */
  boolean isHealthy() {
    AccountId id = accounts.get(0);
    for (Node node : List.copyOf(cluster.nodes)) {
      long waitedOut = node.tally.acknowledged(Outcome.WAITED_OUT).sum();
      CompletableFuture<Boolean> served = new CompletableFuture<>();
      node.host.start("probe", 0, () -> served.complete(Cluster.attempt(() -> probe(node, id))));
      world.scheduler.await(served, Dice.nanos(5));
      if (!served.getNow(false) || node.tally.acknowledged(Outcome.WAITED_OUT).sum() > waitedOut) {
        return false;
      }
    }
    return true;
  }

  private void probe(Node node, AccountId id) {
    node.host.await(node.write(id), node.host.nanos() + Dice.nanos(5));
    checkedRead(node, List.of(id), OptionalLong.empty());
  }

  private List<Change> bulkChange(Node node, List<AccountId> ids) {
    List<Change> changes = node.database.bulkChange(ids);
    world.count("bulk change");
    world.trace(node.host, () -> "a bulk change commits " + changes);
    return changes;
  }

  /** A stale read is likeliest right after an acknowledgement, so every instance is asked then. */
  private <T> void change(
      Node node,
      String kind,
      Supplier<CompletableFuture<T>> request,
      Function<T, List<Change>> reported) {
    Runnable send =
        () -> {
          CompletableFuture<T> answer = request.get();
          Runnable receive = () -> acknowledged(node, reported.apply(answer.join()));
          var unused = answer.whenComplete((value, failure) -> node.host.start(kind, 0, receive));
        };
    node.host.start(kind, 0, () -> Cluster.attempt(send));
  }

  private void acknowledged(Node node, List<Change> changes) {
    world.count("acknowledgement");
    world.trace(node.host, () -> "acknowledges " + changes);
    changes.forEach(cluster.checker::acknowledged);
    List<AccountId> ids = changes.stream().map(Change::id).distinct().toList();
    for (Node reader : cluster.nodes) {
      // Some are left alone: a read replaces the old value that a later race would need.
      if (dice.chance(0.7)) {
        read(reader, ids, 0);
      }
    }
  }

  private void read(Node node, List<AccountId> ids, long delay) {
    OptionalLong maxStale =
        dice.chance(0.2) ? OptionalLong.of(1 + dice.below(8)) : OptionalLong.empty();
    node.host.start(
        "read",
        delay,
        () -> {
          if (!Cluster.attempt(() -> checkedRead(node, ids, maxStale))) {
            world.count("refused read");
          }
        });
  }

  private void checkedRead(Node node, List<AccountId> ids, OptionalLong maxStale) {
    Checker checker = cluster.checker;
    List<Checker.Start> starts =
        ids.stream().map(id -> checker.start(id, world.scheduler.now())).toList();
    world.trace(node.host, () -> "begins " + starts);
    List<Reading> readings = node.reads.read(ids, maxStale);
    for (int i = 0; i < ids.size(); i++) {
      Reading reading = readings.get(i);
      world.trace(node.host, () -> reading.tier().label() + " answers " + reading.balance());
      checker.check(starts.get(i), reading, node.longestLease());
      if (reading.ageSeconds().orElse(0) > maxStale.orElse(0)) {
        throw new AssertionError("Older than the caller allowed: " + reading.ageSeconds());
      }
      world.count("checked read");
      world.count(reading.ageSeconds().isPresent() ? "max-stale" : reading.tier().label());
    }
  }

  private List<AccountId> someAccounts(int most) {
    return Stream.generate(() -> dice.oneOf(accounts)).limit(most).distinct().toList();
  }

  private List<Write> someWrites(Database database) {
    AccountId id = dice.oneOf(accounts);
    if (!keyed.isEmpty() && dice.chance(0.15)) {
      return List.of(dice.recent(keyed));
    } else if (dice.chance(0.15)) {
      Versions none = new Versions(false, List.of());
      return List.of(database.newBalance(id, new Conditions(none, null, null)));
    } else if (dice.chance(deletions)) {
      return Stream.of(Operation.SET, Operation.DELETE)
          .map(operation -> new Write(id, operation, BigDecimal.ZERO, null, null, Conditions.NONE))
          .toList();
    }
    Conditions once = new Conditions(null, null, "key" + keyed.size());
    keyed.add(
        dice.chance(0.2)
            ? new Write(id, Operation.ADJUST, BigDecimal.ONE, null, null, once)
            : database.newBalance(id, once));
    return List.of(keyed.get(keyed.size() - 1));
  }
}
