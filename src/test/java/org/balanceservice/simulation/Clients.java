package org.balanceservice.simulation;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.balanceservice.cache.Tier;
import org.balanceservice.ledger.commit.AccountSink.Accepted;
import org.balanceservice.ledger.commit.AccountSink.Decided;
import org.balanceservice.ledger.commit.AccountSink.Refused;
import org.balanceservice.ledger.commit.AccountSink.Result;
import org.balanceservice.ledger.rules.Account;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Command;
import org.balanceservice.ledger.rules.Refusal;
import org.balanceservice.ledger.rules.Sequence;
import org.balanceservice.simulation.Checker.Start;

/** What callers and operators do. Every answer goes to the checker. */
final class Clients {
  final Requests requests;

  private final World world;
  private final Dice dice;
  private final Checker checker;
  private final Cluster cluster;
  private final Workload workload;

  Clients(World world, Cluster cluster, Workload workload) {
    this.world = world;
    this.dice = world.dice;
    this.checker = world.checker;
    this.cluster = cluster;
    this.workload = workload;
    this.requests = new Requests(world);
  }

  void readSome() {
    if (dice.chance(0.2)) {
      readAll(cluster.any());
    } else {
      read(cluster.any(), someAccounts(dice.chance(0.3) ? 3 : 1), 0);
    }
  }

  void readAll(Node node) {
    read(node, workload.accounts(), 0);
  }

  /** Reads, one by one, the accounts that the instance's gate denies. */
  void readDenied(Node node) {
    workload.accounts().stream()
        .filter(id -> !node.tiers.gate().mightExist(id.value()) && dice.chance(0.5))
        .forEach(id -> read(node, List.of(id), 0));
  }

  void write() {
    send(cluster.any(), workload.next());
  }

  void send(Node node, List<Command> commands) {
    requests.send(
        node,
        "write",
        0,
        () -> node.writes.write(commands),
        (start, results) -> acknowledged(node, start, results.get(0), commands, results));
  }

  /** A slice of a batch, which is atomic half of the time. */
  void batch() {
    Node node = cluster.any();
    List<Command> commands = new ArrayList<>();
    Stream.generate(workload::next).limit(2).forEach(commands::addAll);
    Sequence slice = new Sequence(commands, dice.chance(0.5));
    boolean atomic = slice.atomic();
    requests.send(
        node,
        atomic ? "atomic batch" : "batch",
        0,
        () -> node.writes.write(List.of(slice)),
        (start, results) -> {
          Result whole = results.get(0);
          if (whole instanceof Refused refused
              && refused.refusal().facts().get("index") instanceof Integer index
              && index > 0) {
            world.count("undone batch");
          }
          acknowledged(
              node,
              start,
              whole,
              commands,
              whole instanceof Decided each
                  ? each.results()
                  : Collections.nCopies(commands.size(), whole));
        });
  }

  /** Commits by itself, as the import does, and often more lines than a beat takes. */
  void importAccounts() {
    Node node = cluster.any();
    List<Command> commands = new ArrayList<>();
    Stream.generate(workload::next).limit(3).forEach(commands::addAll);
    requests.send(
        node,
        "import",
        0,
        () -> node.settled.run(timeline -> node.accounts.commit(timeline, commands)),
        (start, commit) ->
            acknowledged(node, start, commit.results().get(0), commands, commit.results()));
  }

  /** As history or a listing, which tell of the database's state by a refusal too. */
  void query() {
    Node node = cluster.any();
    AtomicInteger refusedAt = new AtomicInteger(-1);
    LongFunction<Integer> work =
        timeline -> {
          int rank = node.accounts.call("query", timeline, Database::rank);
          if (dice.chance(0.5)) {
            refusedAt.set(rank);
            throw workload.accounts().get(0).notFound();
          }
          return rank;
        };
    requests.send(
        node,
        "query",
        0,
        () ->
            node.settled
                .run(work)
                .exceptionallyCompose(
                    failure ->
                        failure.getCause() instanceof Refusal refusal
                                && refusal.problem().status() == 404
                            ? CompletableFuture.completedFuture(refusedAt.get())
                            : CompletableFuture.failedFuture(failure)),
        (start, rank) -> judge(() -> checker.check(start, rank, node.lease)));
  }

  void flush() {
    Node node = cluster.any();
    List<AccountId> repaired = workload.toleratesDamage() ? someAccounts(2) : List.of();
    LongFunction<Integer> work =
        timeline ->
            node.accounts.call(
                "flush",
                timeline,
                database -> {
                  database.flush(repaired);
                  return database.rank();
                });
    requests.send(
        node,
        "flush",
        0,
        () -> node.settled.run(work),
        (start, rank) -> judge(() -> checker.check(start, rank, node.lease)));
  }

  void warmUp() {
    Node node = cluster.any();
    requests.send(
        node,
        "warm-up",
        0,
        () ->
            node.preloader.preload(
                Lists.transform(workload.accounts(), AccountId::value), dice.chance(0.5)),
        (start, missing) -> {
          for (String id : missing) {
            Account absent = Account.absent(new AccountId(id), 0);
            List<Shown> told = List.of(new Shown(absent, Tier.BLOOM, OptionalLong.empty()));
            judge(() -> checker.check(start, told, node.lease));
          }
        });
  }

  /** A transaction that no instance takes part in, and that may stay open for a while. */
  void plainSql() {
    Database database = world.database();
    long position = database.begin();
    List<Command> commands = workload.next();
    Runnable commit = () -> Cluster.attempt(() -> commitBySql(database, position, commands));
    if (dice.chance(0.7)) {
      commit.run();
    } else {
      world.servers.start("plain SQL", dice.nanosUpTo(2), commit);
    }
  }

  /** Nobody acknowledges it, so each instance is asked just as its lease must have shown it. */
  private void commitBySql(Database database, long position, List<Command> commands) {
    List<AccountId> ids =
        database.commit(position, commands).changed().stream().map(Account::id).toList();
    world.count("plain SQL");
    if (!ids.isEmpty()) {
      cluster.nodes.forEach(node -> read(node, ids, node.lease.toNanos() + 1));
    }
  }

  private void acknowledged(
      Node node, Start start, Result ofTheCommit, List<Command> commands, List<Result> results) {
    int rank = node.accounts.rankOf(ofTheCommit);
    world.trace(node.host, () -> "acknowledges state " + rank);
    judge(() -> checker.check(start, rank, node.lease));
    for (int i = 0; i < commands.size(); i++) {
      Result result = results.get(i);
      workload.answered(commands.get(i), result);
      world.count(
          result instanceof Accepted accepted
              ? accepted.receipt().replayed() ? "replay" : kindOf(commands.get(i))
              : "refusal");
    }
  }

  private static String kindOf(Command command) {
    if (command instanceof Command.Transfer && !command.holds().isEmpty()) {
      return "leg on a hold";
    }
    return command.reverses() == null ? command.getClass().getSimpleName() : "reversal";
  }

  private void read(Node node, List<AccountId> ids, long delay) {
    OptionalLong maxStale =
        dice.chance(0.2) ? OptionalLong.of(1 + dice.below(3)) : OptionalLong.empty();
    requests.send(
        node,
        "read",
        delay,
        () -> {
          CompletableFuture<List<Shown>> answer = node.ask(ids, maxStale);
          if (answer.isDone() && !answer.isCompletedExceptionally()) {
            world.count(ids.size() == 1 ? "read with no wait" : "batch with no wait");
          }
          return answer;
        },
        (start, readings) -> {
          List<Account> accounts = readings.stream().map(Shown::account).toList();
          List<Tier> tiers = readings.stream().map(Shown::tier).toList();
          world.trace(node.host, () -> "answers %s from %s: %s".formatted(start, tiers, accounts));
          judge(() -> checker.check(start, readings, node.lease));
          readings.forEach(reading -> count(reading, maxStale));
          if (!accounts.stream().map(Account::id).toList().equals(ids)) {
            throw new AssertionError("Other accounts than " + ids + ": " + accounts);
          } else if (ids.size() == workload.accounts().size()
              && readings.get(0).ageSeconds().isEmpty()) {
            workload.audit(accounts);
          }
        });
  }

  private void count(Shown reading, OptionalLong maxStale) {
    if (reading.ageSeconds().orElse(0) > maxStale.orElse(0)) {
      throw new AssertionError("Older than the caller allowed: " + reading.ageSeconds());
    }
    world.count(reading.ageSeconds().isPresent() ? "max-stale" : reading.tier().label());
  }

  /** A read is likeliest to go back just after something new was shown, so all are asked then. */
  private void judge(Runnable check) {
    Start before = checker.start(world.scheduler.now());
    check.run();
    List<AccountId> news = checker.shownSince(before);
    for (Node reader : news.isEmpty() ? List.<Node>of() : cluster.nodes) {
      // Some are left alone: a read replaces the old value that a later race would need.
      if (dice.chance(0.7)) {
        read(reader, dice.chance(0.5) ? news : List.of(dice.oneOf(news)), 0);
      }
    }
  }

  private List<AccountId> someAccounts(int most) {
    return Stream.generate(() -> dice.oneOf(workload.accounts())).limit(most).distinct().toList();
  }
}
