package org.balanceservice.read;

import com.google.common.base.Ascii;
import com.google.common.collect.Comparators;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import org.balanceservice.freshness.FleetLog;
import org.balanceservice.freshness.Floors;
import org.balanceservice.freshness.Freshness;
import org.balanceservice.freshness.Heartbeat;
import org.balanceservice.freshness.Messenger;
import org.balanceservice.freshness.Time;
import org.balanceservice.settings.BalanceSettings;
import org.balanceservice.support.Spans;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Connects the plain classes of the protocol and the read path to real servers and clocks. */
@Configuration(proxyBeanMethods = false)
class ReadConfiguration {
  /** A beat applies this many lines in a small part of a lease. */
  private static final int MAX_LINES_PER_BEAT = 20_000;

  private static final int MAX_FLOORS = 400_000;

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
  Loader loader(
      Tiers tiers, FleetLock lock, Heartbeat heartbeat, AccountSource source, ReadCounts counts) {
    AccountSource shared = new SharedLoads(source, Duration.ofMillis(10));
    return new Loader(
        tiers, lock, () -> heartbeat.members().size() == 1, shared, Time.SYSTEM, counts);
  }

  @Bean
  Refresher refresher(Freshness freshness, Loader loader) {
    return new Refresher(freshness, loader);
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
