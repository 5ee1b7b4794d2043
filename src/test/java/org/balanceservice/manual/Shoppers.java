package org.balanceservice.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.balanceservice.manual.Examples.Example;
import org.balanceservice.testing.Unchecked;

/** A team's live traffic: writers on each of its instances, which note what they were told. */
final class Shoppers implements AutoCloseable {
  private final Map<String, BigDecimal> accepted = new ConcurrentHashMap<>();
  private final AtomicInteger refusals = new AtomicInteger();
  private final List<AtomicInteger> writes = new ArrayList<>();
  private final List<CompletableFuture<Void>> threads = new ArrayList<>();
  private volatile boolean stopped;

  Shoppers(List<Example> instances, List<String> wallets) {
    for (int i = 0; i < 2 * instances.size(); i++) {
      int shopper = i;
      var count = new AtomicInteger();
      writes.add(count);
      threads.add(
          CompletableFuture.runAsync(
              () -> shop(shopper, count, instances, wallets), task -> new Thread(task).start()));
    }
  }

  /** Returns once every writer has made some more writes. */
  void carryOn() {
    for (AtomicInteger count : writes) {
      int before = count.get();
      await()
          .atMost(Duration.ofMinutes(2))
          .until(
              () ->
                  count.get() >= before + 5
                      || threads.stream().anyMatch(CompletableFuture::isDone));
    }
    assertThat(threads).noneMatch(CompletableFuture::isDone);
  }

  /** The sum of the changes that were accepted. */
  BigDecimal moved(String wallet) {
    return accepted.getOrDefault(wallet, BigDecimal.ZERO);
  }

  int refusals() {
    return refusals.get();
  }

  private void shop(
      int shopper, AtomicInteger count, List<Example> instances, List<String> wallets) {
    Random random = new Random(shopper);
    while (!stopped) {
      // Half of the writes meet on two wallets.
      String id = wallets.get(random.nextInt(random.nextBoolean() ? 2 : wallets.size()));
      String key = shopper + "-" + count.get();
      var amount =
          BigDecimal.valueOf(random.nextInt(1, 2000) * (random.nextInt(3) == 0 ? 1L : -1L), 2);
      if (Boolean.TRUE.equals(
          instances.get(shopper % instances.size()).call("change", id, key, amount))) {
        accepted.merge(id, amount, BigDecimal::add);
        if (random.nextInt(4) == 0) {
          Example other = instances.get((shopper + 1) % instances.size());
          assertThat(other.call("change", id, key, amount)).as("a repeat").isEqualTo(true);
        }
      } else {
        refusals.incrementAndGet();
      }
      count.incrementAndGet();
      // On a slow machine, writers that outran the relay would make each step longer than the last.
      int behind = ((List<?>) instances.get(0).call("behind")).size();
      Unchecked.sleep(Duration.ofMillis(20 + 10L * behind));
    }
  }

  /** Waits for the writes in progress, and throws what any writer threw. */
  @Override
  public void close() {
    stopped = true;
    CompletableFuture.allOf(threads.toArray(CompletableFuture[]::new)).join();
  }
}
