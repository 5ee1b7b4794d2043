package org.balanceservice.service;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.balanceservice.account.AccountSink;
import org.balanceservice.account.AccountSource;
import org.balanceservice.cache.FleetLock;
import org.balanceservice.cache.SharedCache;
import org.balanceservice.cache.Tiers;
import org.balanceservice.concurrent.FewThreads;
import org.balanceservice.freshness.Acknowledger;
import org.balanceservice.freshness.Freshness;
import org.balanceservice.freshness.Messenger;
import org.balanceservice.freshness.Roster;
import org.balanceservice.freshness.Time;
import org.balanceservice.retry.Deliveries;
import org.balanceservice.settings.BalanceSettings;
import org.balanceservice.store.Database;
import org.balanceservice.store.Pool;
import org.balanceservice.store.SqlLedger;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Connects the plain classes of the protocol and the two paths to real servers and clocks. */
@Configuration(proxyBeanMethods = false)
class ServiceConfiguration {
  @Bean
  Tally tally() {
    return new Tally();
  }

  @Bean
  Tiers tiers(SharedCache shared, BalanceSettings settings) {
    return new Tiers(
        shared, settings.cache(), Time.SYSTEM, () -> ThreadLocalRandom.current().nextDouble());
  }

  @Bean
  Freshness freshness(Tiers tiers) {
    return new Freshness(Time.SYSTEM, tiers);
  }

  @Bean
  Roster roster(Database database) {
    return new Roster(new SqlLedger(database, Pool.CHORES), Time.SYSTEM);
  }

  @Bean
  Acknowledger acknowledger(Freshness freshness, Database database, Messenger messenger) {
    return new Acknowledger(
        freshness, new SqlLedger(database, Pool.WRITES), messenger, Time.SYSTEM);
  }

  @Bean
  Company company(Roster roster, Acknowledger acknowledger, Messenger messenger) {
    Company company = new Company(roster, acknowledger);
    messenger.listen(company);
    return company;
  }

  @Bean
  Loader loader(Tiers tiers, FleetLock lock, Company company, AccountSource source, Tally tally) {
    return new Loader(tiers, lock, company, source, Time.SYSTEM, tally);
  }

  @Bean
  Refresher refresher(Freshness freshness, Loader loader) {
    return new Refresher(freshness, loader);
  }

  @Bean
  ReadPath readPath(
      Freshness freshness, Tiers tiers, Loader loader, Refresher refresher, Tally tally) {
    return new ReadPath(freshness, tiers, loader, refresher, Time.SYSTEM, tally);
  }

  @Bean
  WriteQueue writeQueue(
      @Qualifier("requestThreads") FewThreads requestThreads,
      Freshness freshness,
      AccountSink sink,
      Tiers tiers,
      Deliveries deliveries,
      Acknowledger acknowledger,
      BalanceSettings settings,
      Tally tally,
      MeterRegistry registry) {
    Timer waits =
        Latency.timer(
            "balance.acknowledgement.wait",
            "From a group's commit to its acknowledgement",
            registry);
    return new WriteQueue(
        new WritePath(
            freshness,
            sink,
            tiers,
            deliveries,
            acknowledger,
            settings.cache().onWrite(),
            Time.SYSTEM,
            tally,
            nanos -> waits.record(nanos, TimeUnit.NANOSECONDS)),
        requestThreads::hasBacklog);
  }
}
