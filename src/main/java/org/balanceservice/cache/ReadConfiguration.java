package org.balanceservice.cache;

import com.google.common.base.Ascii;
import com.google.common.collect.Comparators;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import org.balanceservice.cache.freshness.FleetLog;
import org.balanceservice.cache.freshness.Floors;
import org.balanceservice.cache.freshness.Freshness;
import org.balanceservice.cache.freshness.Heartbeat;
import org.balanceservice.cache.freshness.Messenger;
import org.balanceservice.cache.freshness.Time;
import org.balanceservice.settings.BalanceSettings;
import org.balanceservice.support.Spans;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

/** Connects the plain classes of the protocol and the read path to real servers and clocks. */
@Configuration(proxyBeanMethods = false)
class ReadConfiguration {
  /** A beat applies this many lines in a small part of a lease. */
  private static final int MAX_LINES_PER_BEAT = 20_000;

  private static final int MAX_FLOORS = 400_000;

  /** Two serve a healthy database. More are made only while queries take long. */
  private static final int MAX_LOADER_THREADS = 64;

  @Bean
  ReadCounts readCounts() {
    return new ReadCounts();
  }

  @Bean
  Tiers tiers(SharedCache shared, BalanceSettings settings) {
    return new Tiers(
        shared, settings.cache(), Time.SYSTEM, () -> ThreadLocalRandom.current().nextDouble());
  }

  @Bean
  Freshness freshness(Tiers tiers, BalanceSettings settings) {
    return new Freshness(Time.SYSTEM, settings.lease(), tiers);
  }

  @Bean
  Heartbeat heartbeat(
      Freshness freshness, FleetLog log, Messenger messenger, BalanceSettings settings) {
    SecureRandom random = new SecureRandom();
    // By the time that a floor is dropped, every value that it could outdate has expired.
    Duration memory = Comparators.max(settings.cache().longestLife(), Duration.ofMinutes(1));
    int maxLines = (int) Math.min(MAX_LINES_PER_BEAT, settings.lease().toMillis() * 20);
    Heartbeat heartbeat =
        new Heartbeat(
            freshness,
            log,
            messenger,
            Time.SYSTEM,
            () -> random.nextLong(1, Long.MAX_VALUE),
            new Heartbeat.Options(
                instanceName(), settings.lease(), maxLines, new Floors.Limits(memory, MAX_FLOORS)));
    messenger.listen(heartbeat::hear);
    return heartbeat;
  }

  @Bean
  FleetLoads fleetLoads(
      Tiers tiers, FleetLock lock, Heartbeat heartbeat, Source source, ReadCounts counts) {
    return new FleetLoads(
        tiers, lock, () -> heartbeat.members().size() == 1, source, Time.SYSTEM, counts);
  }

  /** They work on while the web server drains, and are never interrupted, which H2 can't bear. */
  @Bean(defaultCandidate = false)
  ThreadPoolTaskExecutor loaderThreads() {
    ThreadPoolTaskExecutor threads = new ThreadPoolTaskExecutor();
    threads.setThreadNamePrefix("balance-loader-");
    threads.setQueueCapacity(0);
    threads.setMaxPoolSize(MAX_LOADER_THREADS);
    threads.setWaitForTasksToCompleteOnShutdown(true);
    threads.setAwaitTerminationSeconds(5);
    return threads;
  }

  @Bean
  Loader loader(
      FleetLoads loads,
      @Qualifier("loaderThreads") ThreadPoolTaskExecutor threads,
      ReadCounts counts) {
    return new Loader(loads, threads, Time.SYSTEM, counts);
  }

  @Bean
  Refresher refresher(Freshness freshness, FleetLoads loads) {
    return new Refresher(freshness, loads);
  }

  @Bean
  Preloader preloader(Freshness freshness, Tiers tiers, FleetLoads loads) {
    return new Preloader(freshness, tiers, loads, Time.SYSTEM);
  }

  @Bean
  ReadPath readPath(
      Freshness freshness,
      Tiers tiers,
      Loader loader,
      Refresher refresher,
      ReadCounts counts,
      Spans spans) {
    return new ReadPath(freshness, tiers, loader, refresher, Time.SYSTEM, counts, spans);
  }

  private static String instanceName() {
    String host;
    try {
      host = InetAddress.getLocalHost().getHostName();
    } catch (UnknownHostException e) {
      host = "unknown";
    }
    return Ascii.truncate(host, 200, "") + "/" + ProcessHandle.current().pid();
  }
}
