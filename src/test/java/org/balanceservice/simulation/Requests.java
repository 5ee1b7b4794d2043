package org.balanceservice.simulation;

import com.google.common.base.Throwables;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.balanceservice.cache.freshness.Unavailable;
import org.balanceservice.ledger.rules.Refusal;

/** Runs requests on instances. Each must end, with an answer or with a 503. */
final class Requests {
  private final World world;
  private final List<Host> waitingAt = new ArrayList<>();

  Requests(World world) {
    this.world = world;
  }

  /** The answer is judged in the instant in which it is complete, on whatever thread that is. */
  <T> void send(
      Node node,
      String kind,
      long delay,
      Supplier<CompletableFuture<T>> request,
      BiConsumer<Checker.Start, T> judge) {
    waitingAt.add(node.host);
    node.host.start(
        kind,
        delay,
        () -> {
          Checker.Start start = world.checker.start(world.scheduler.now());
          world.trace(node.host, () -> "begins at " + start);
          var unused =
              begin(request)
                  .thenAccept(answer -> judge.accept(start, answer))
                  .whenComplete((judged, failure) -> end(node, kind, failure));
        });
  }

  boolean haveEnded() {
    return waitingAt.stream().allMatch(Host::isDead);
  }

  private static <T> CompletableFuture<T> begin(Supplier<CompletableFuture<T>> request) {
    try {
      return request.get();
    } catch (Refusal | Unavailable refusal) {
      return CompletableFuture.failedFuture(refusal);
    }
  }

  private void end(Node node, String kind, Throwable failure) {
    waitingAt.remove(node.host);
    Throwable cause = failure == null ? null : Throwables.getRootCause(failure);
    if (cause == null) {
      world.count("answered " + kind);
    } else if (cause instanceof Unavailable
        || (cause instanceof Refusal refusal && refusal.problem().status() == 503)) {
      world.count("unanswered " + kind);
    } else {
      world.scheduler.fail(cause);
    }
  }
}
