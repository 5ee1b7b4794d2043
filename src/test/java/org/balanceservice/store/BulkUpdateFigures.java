package org.balanceservice.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.balanceservice.service.Pair;
import org.balanceservice.service.Waits;
import org.balanceservice.testing.Answer;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.Unchecked;
import org.junit.jupiter.api.Test;

/** Reads during a million-row UPDATE, at the default lease. Runs only when asked for by name. */
class BulkUpdateFigures {
  private static final int ROWS = 1_000_000;
  private static final Duration LEASE = Duration.ofSeconds(1);

  private final Map<String, Long> outcomes = new ConcurrentHashMap<>();
  private volatile boolean mustShow;

  @Test
  void noReadFailsOrIsStale() {
    try (Pair pair = Pair.start(setup -> setup.set("balance.lease", LEASE))) {
      timed(
          pair,
          "insert into account select 'id-' || n, 1, 'CNY' from generate_series(1, %d) n"
              .formatted(ROWS));
      Unchecked.sleep(LEASE);
      pair.awaitHealthy();

      var update =
          Waits.inBackground(
              () -> {
                timed(pair, "update account set balance = 2");
                Unchecked.sleep(LEASE);
                mustShow = true;
                Unchecked.sleep(Duration.ofSeconds(10));
                return true;
              });
      Waits.atOnce(4, i -> readUntil(update, pair.apis().get(i % 2)));

      System.out.println("Reads: " + outcomes);
      assertThat(update).isCompleted();
      assertThat(outcomes).containsOnlyKeys("old", "new");
    }
  }

  private Api readUntil(CompletableFuture<?> end, Api api) {
    var random = ThreadLocalRandom.current();
    while (!end.isDone()) {
      boolean due = mustShow;
      Answer answer = api.get("id-" + (1 + random.nextInt(random.nextInt(10) == 0 ? ROWS : 100)));
      String outcome =
          answer.status() != 200
              ? answer.code()
              : answer.version() == 2 ? "new" : due ? "stale" : "old";
      outcomes.merge(outcome, 1L, Long::sum);
      Unchecked.sleep(Duration.ofMillis(2));
    }
    return api;
  }

  private static void timed(Pair pair, String statement) {
    long began = System.nanoTime();
    pair.database().sql().execute(statement);
    System.out.printf("%.1f s: %s%n", (System.nanoTime() - began) / 1e9, statement);
  }
}
