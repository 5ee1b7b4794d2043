package org.balanceservice.store;

import com.zaxxer.hikari.HikariDataSource;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import javax.sql.DataSource;
import org.balanceservice.settings.BalanceSettings;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.flyway.autoconfigure.FlywayDataSource;
import org.springframework.boot.flyway.autoconfigure.FlywayMigrationStrategy;
import org.springframework.boot.jdbc.autoconfigure.DataSourceProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Primary;
import org.springframework.core.env.Environment;
import org.springframework.util.StringUtils;

/** Opens the database that {@code spring.datasource.*} names, or H2 under {@code ./data}. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(DataSourceProperties.class)
class StoreConfiguration {
  private static final String EMBEDDED = "jdbc:h2:file:./data/balance";

  @Bean
  Database database(
      DataSourceProperties properties, BalanceSettings settings, Environment environment) {
    String url =
        StringUtils.hasText(properties.getUrl())
            ? Objects.requireNonNull(properties.getUrl())
            : EMBEDDED;
    Engine engine = Engine.of(url);
    Map<Pool, HikariDataSource> sources = new EnumMap<>(Pool.class);
    for (Pool pool : Pool.values()) {
      HikariDataSource source = new HikariDataSource();
      source.setConnectionTimeout(pool == Pool.BULK ? 30_000 : 2_000);
      source.setValidationTimeout(500);
      Binder.get(environment).bind("spring.datasource.hikari", Bindable.ofInstance(source));
      source.setJdbcUrl(url);
      source.setUsername(properties.getUsername());
      source.setPassword(properties.getPassword());
      source.setPoolName(pool.label());
      source.setMaximumPoolSize(pool == Pool.LOADS ? settings.database().maxLoads() : pool.size);
      source.setMinimumIdle(pool == Pool.BULK ? 0 : source.getMaximumPoolSize());
      // The protocol needs every statement to see all that committed before it.
      source.setAutoCommit(true);
      source.setTransactionIsolation("TRANSACTION_READ_COMMITTED");
      engine.configure(source, pool);
      sources.put(pool, source);
    }
    return new Database(engine, sources);
  }

  /** JPA only reads. */
  @Bean(destroyMethod = "")
  @Primary
  DataSource loads(Database database) {
    return database.source(Pool.LOADS);
  }

  @Bean(destroyMethod = "")
  @FlywayDataSource
  DataSource bulk(Database database) {
    return database.source(Pool.BULK);
  }

  @Bean
  FlywayMigrationStrategy migrations(Database database) {
    return flyway -> {
      flyway.migrate();
      Currencies.register(database);
    };
  }
}
