package org.balanceservice.checker;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.balanceservice.checker.Cause.Kind;
import org.balanceservice.checker.Effect.Adds;
import org.balanceservice.checker.History.Call;

/** A history and its database, written event by event. Each event takes one tick of its clock. */
final class Script {
  static final Duration LEASE = Duration.ofNanos(1000);

  private long now;
  private int names;
  private final List<Stored> formerServers = new ArrayList<>();

  final History history = new History(() -> ++now);
  final List<Line> database = new ArrayList<>();

  Request request(Kind kind, String name, Effect... effects) {
    return history.request(new Cause(kind, name), List.of(effects));
  }

  Request request(Effect... effects) {
    return request(Kind.KEYED_WRITE, "request-" + ++names, effects);
  }

  /** Sends a request that is not answered yet. */
  Request send(Effect... effects) {
    Request request = request(effects);
    history.attempt(request);
    return request;
  }

  /** Applies a request, and returns the states that it left. */
  List<Seen> commit(Request request) {
    return commit(request.cause, request.effects.toArray(Effect[]::new));
  }

  List<Seen> commit(Cause cause, Effect... effects) {
    return Stream.of(effects).map(effect -> apply(cause, effect)).toList();
  }

  private Seen apply(Cause cause, Effect effect) {
    Line last = current(effect.account());
    long cents = effect instanceof Effect.Sets sets ? sets.cents() : 0;
    long held = 0;
    if (effect instanceof Adds adds) {
      cents = last.cents() + adds.cents();
      held = last.heldCents() + adds.heldCents();
    }
    if (effect instanceof Effect.Draws draw) {
      return apply(cause, new Adds(draw.account(), -draw.cents(), -draw.cents()));
    }
    boolean exists = !(effect instanceof Effect.Deletes);
    long version = Math.max(last.version(), 0) + 1;
    Instant time = Instant.ofEpochMilli(++now);
    database.add(new Line(effect.account(), version, exists, cents, held, cause, time));
    return state(effect.account());
  }

  private Line current(String account) {
    for (int i = database.size() - 1; i >= 0; i--) {
      if (database.get(i).account().equals(account)) {
        return database.get(i);
      }
    }
    return Line.origin(account);
  }

  /** The account as the database holds it now. */
  Seen state(String account) {
    Line line = current(account);
    return line.exists()
        ? Seen.state(account, line.version(), line.cents())
        : Seen.absence(account);
  }

  /** A request that is sent, applied and acknowledged. */
  Request write(Effect... effects) {
    return write(request(effects));
  }

  Request write(Request request) {
    Call call = history.attempt(request);
    call.acknowledged(request.cause, commit(request));
    return request;
  }

  Request put(String account, long cents) {
    return write(new Effect.Sets(account, cents));
  }

  Call begin(String... accounts) {
    return history.begin(List.of(accounts));
  }

  /** A call that begins and ends before the next event. */
  void read(Seen... seen) {
    history.begin(Stream.of(seen).map(Seen::account).toList()).saw(List.of(seen));
  }

  /** Changes to a server that lacks so many of the last lines. */
  void failOver(int lostLines) {
    formerServers.add(new Stored(List.copyOf(database)));
    database.subList(database.size() - lostLines, database.size()).clear();
    history.changeServer(LEASE);
  }

  void waitOutALease() {
    now += LEASE.toNanos();
  }

  List<Stored> servers() {
    return Stream.concat(formerServers.stream(), Stream.of(new Stored(database))).toList();
  }

  Verdict verdict() {
    return Checker.check(history, servers());
  }
}
