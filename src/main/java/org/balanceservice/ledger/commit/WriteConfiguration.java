package org.balanceservice.ledger.commit;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.balanceservice.cache.Tiers;
import org.balanceservice.cache.freshness.Freshness;
import org.balanceservice.cache.freshness.Heartbeat;
import org.balanceservice.cache.freshness.Time;
import org.balanceservice.cache.invalidation.Invalidator;
import org.balanceservice.db.Database;
import org.balanceservice.settings.BalanceSettings;
import org.balanceservice.support.Latency;
import org.balanceservice.support.Spans;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

/** Connects the plain classes of the write path to real servers and clocks. */
@Configuration(proxyBeanMethods = false)
class WriteConfiguration {
  @Bean
  WriteCounts writeCounts(MeterRegistry registry) {
    Timer waits =
        Latency.timer(
            "balance.acknowledgement.wait",
            "From a group's commit to its acknowledgement",
            registry);
    return new WriteCounts(nanos -> waits.record(nanos, TimeUnit.NANOSECONDS));
  }

  /** It works on while the web server drains, and is never interrupted, which H2 can't bear. */
  @Bean(defaultCandidate = false)
  ThreadPoolTaskExecutor writer() {
    ThreadPoolTaskExecutor executor = new ThreadPoolTaskExecutor();
    executor.setThreadNamePrefix("balance-writer-");
    executor.setWaitForTasksToCompleteOnShutdown(true);
    executor.setAwaitTerminationSeconds(5);
    return executor;
  }

  @Bean
  AccountSink accountWriter(Database database, PostingStore store) {
    return new AccountWriter(new GroupTransaction(database, store), Time.SYSTEM);
  }

  @Bean
  WriteQueue writeQueue(
      @Qualifier("writer") ThreadPoolTaskExecutor writer,
      Freshness freshness,
      AccountSink sink,
      Tiers tiers,
      Invalidator invalidator,
      BalanceSettings settings,
      WriteCounts counts,
      Spans spans) {
    WritePath path =
        new WritePath(
            freshness, sink, tiers, invalidator, settings.cache().onWrite(), Time.SYSTEM, counts);
    Executor afterAPause =
        CompletableFuture.delayedExecutor(
            WriteQueue.PAUSE.toNanos(), TimeUnit.NANOSECONDS, Runnable::run);
    return new WriteQueue(
        path::write, WriteQueue.placesThatFitTheHeap(), writer, afterAPause, Time.SYSTEM, spans);
  }

  /** A leg makes two lines at most, so one beat has room for five slices. */
  @Bean
  BatchQueue batchQueue(WriteQueue writes, Heartbeat heartbeat) {
    int sliceSize = Math.min(GroupSizes.FULL, heartbeat.options().maxLines() / 10);
    return new BatchQueue(writes::enqueue, sliceSize, Time.SYSTEM);
  }
}
