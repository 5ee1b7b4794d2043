package org.balanceservice.db;

import com.google.common.collect.Maps;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.metrics.micrometer.MicrometerMetricsTrackerFactory;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.List;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.balanceservice.cache.freshness.FleetLog;
import org.balanceservice.kafka.Deployment;
import org.balanceservice.kafka.KafkaConfigured;
import org.balanceservice.settings.BalanceSettings;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.flyway.autoconfigure.FlywayDataSource;
import org.springframework.boot.flyway.autoconfigure.FlywayMigrationStrategy;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Primary;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.TransactionStatus;

/** Opens the database that {@code spring.datasource.*} names, or H2 under {@code ./data}. */
@Configuration(proxyBeanMethods = false)
class DatabaseConfiguration {
  @Bean
  Pools pools(ConfigurableEnvironment environment, BalanceSettings settings) {
    return new Pools(environment, settings.database().maxLoads());
  }

  @Bean
  Database database(Pools pools) {
    return new Database(
        pools.isPostgres() ? new PostgresDialect() : new H2Dialect(),
        Maps.toMap(List.of(Pool.values()), pools::of));
  }

  /** The pool of JPA, and so of Spring's own transaction manager and {@code JdbcClient}. */
  @Bean(destroyMethod = "")
  @Primary
  DataSource loads(Database database) {
    return database.source(Pool.LOADS);
  }

  /** Gives each {@code @Transactional} method the schema, the timeouts and a durable commit. */
  @Bean
  TransactionExecutionListener transactionSettings(
      Database database, ObjectProvider<PlatformTransactionManager> manager) {
    return new TransactionExecutionListener() {
      @Override
      public void afterBegin(TransactionExecution transaction, @Nullable Throwable failure) {
        if (failure != null) {
          return;
        }
        try {
          database.trip(Pool.LOADS).run();
        } catch (RuntimeException e) {
          // Spring would leave the transaction open, and its connection bound to this thread.
          try {
            manager.getObject().rollback((TransactionStatus) transaction);
          } catch (RuntimeException broken) {
            e.addSuppressed(broken);
          }
          throw e;
        }
      }
    };
  }

  /** Boot measures only the pools that are beans. */
  @Bean
  MeterBinder poolMetrics(Database database) {
    return registry ->
        Stream.of(Pool.values())
            .map(database::source)
            .filter(source -> source.getMetricsTrackerFactory() == null)
            .forEach(
                source ->
                    source.setMetricsTrackerFactory(new MicrometerMetricsTrackerFactory(registry)));
  }

  @Bean
  @FlywayDataSource
  HikariDataSource migrationPool(Pools pools) {
    return Pools.opened(pools.forMigrations());
  }

  @Bean
  FlywayMigrationStrategy migrations(
      @FlywayDataSource HikariDataSource migrationPool,
      Pools pools,
      Database database,
      BalanceSettings settings) {
    List<HikariDataSource> sources = Stream.of(Pool.values()).map(database::source).toList();
    return flyway -> {
      // It stays open until the others are, because H2 closes with its last connection.
      try (migrationPool) {
        String schema = Migrations.run(flyway, pools);
        if (pools.isPostgres()) {
          migrationPool.close();
          PostgresCheck.run(pools, sources, schema);
        } else {
          sources.forEach(source -> source.setSchema(schema));
        }
        database.dialect().open(database, schema);
        KnownCurrencies.register(database, settings.defaultCurrency());
      }
    };
  }

  @Bean
  @DependsOnDatabaseInitialization
  FleetLog fleetLog(Database database) {
    return database.dialect().fleetLog();
  }

  @Bean
  @Conditional(KafkaConfigured.class)
  @DependsOnDatabaseInitialization
  Deployment deployment(Database database, BalanceSettings settings) {
    return database
        .trip(Pool.CHORES)
        .list(
            "select deployment from fleet",
            (row, n) -> new Deployment(settings.namespace(), row.getString(1)))
        .get(0);
  }
}
