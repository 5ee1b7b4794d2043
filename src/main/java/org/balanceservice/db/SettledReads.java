package org.balanceservice.db;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.balanceservice.ledger.rules.Refusal;
import org.springframework.stereotype.Component;

/**
 * Runs a client's queries, which are repositories or other {@code @Transactional} methods. Their
 * result or refusal is given only once no instance can answer from before what they saw.
 */
@Component
public final class SettledReads {
  private final PoolRouter router;
  private final Dialect dialect;
  private final Settled settled;

  /** A wait ends on the heartbeat's thread, where a caller's code could cost the lease. */
  private final ExecutorService afterWaiting =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setNameFormat("balance-settled-%d").setDaemon(true).build());

  SettledReads(PoolRouter router, Database database, Settled settled) {
    this.router = router;
    this.dialect = database.dialect();
    this.settled = settled;
  }

  /** The queries run on this thread. */
  public <T> CompletableFuture<T> run(Supplier<T> queries) {
    return run(Pool.LOADS, queries);
  }

  /** On {@link Pool#BULK} they may read whole tables, and the caller bounds their number. */
  public <T> CompletableFuture<T> run(Pool pool, Supplier<T> queries) {
    return handOver(settled.run(timeline -> query(pool, timeline, queries)));
  }

  /** For a result that shows no commit after the one at its position. It seldom has to wait. */
  public <T> CompletableFuture<T> run(Supplier<T> queries, ToLongFunction<T> position) {
    return handOver(settled.run(timeline -> query(Pool.LOADS, timeline, queries), position));
  }

  /** Where a request goes on after any wait. It may block there. */
  public Executor afterWaiting() {
    return afterWaiting;
  }

  private <T> T query(Pool pool, long timeline, Supplier<T> queries) {
    T result;
    try {
      result = router.on(pool, timeline, queries);
    } catch (RuntimeException e) {
      if (e instanceof Refusal refusal && refusal.problem().status() < 500) {
        dialect.awaitDurable();
      }
      throw Outage.translate(e);
    }
    dialect.awaitDurable();
    return result;
  }

  private <T> CompletableFuture<T> handOver(CompletableFuture<T> answer) {
    return answer.isDone()
        ? answer
        : answer.whenCompleteAsync((result, failure) -> {}, afterWaiting);
  }
}
