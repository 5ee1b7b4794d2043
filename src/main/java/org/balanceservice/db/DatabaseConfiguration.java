package org.balanceservice.db;

import com.google.common.collect.Maps;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.metrics.micrometer.MicrometerMetricsTrackerFactory;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.List;
import java.util.stream.Stream;
import org.balanceservice.cache.freshness.FleetLog;
import org.balanceservice.kafka.Deployment;
import org.balanceservice.kafka.KafkaConfigured;
import org.balanceservice.settings.BalanceSettings;
import org.springframework.boot.flyway.autoconfigure.FlywayDataSource;
import org.springframework.boot.flyway.autoconfigure.FlywayMigrationStrategy;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.boot.transaction.autoconfigure.TransactionManagerCustomizers;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Primary;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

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

  @Bean
  @Primary
  PoolRouter loads(Database database) {
    return new PoolRouter(database);
  }

  @Bean
  PlatformTransactionManager transactionManager(
      PoolRouter router,
      Database database,
      LoadLimit limit,
      TransactionManagerCustomizers settings) {
    Transactions manager = new Transactions(router, database.dialect(), limit);
    settings.customize(manager);
    return manager;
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
      @FlywayDataSource HikariDataSource migrationPool, Pools pools, Database database) {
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
  Deployment deployment(TransactionTemplate transaction, JdbcClient sql, BalanceSettings settings) {
    String id =
        transaction.execute(
            status -> sql.sql("select deployment from fleet").query(String.class).single());
    return new Deployment(settings.namespace(), id);
  }
}
