package org.balanceservice.db;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.util.Credentials;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.diagnostics.FailureAnalyzedException;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.util.StringUtils;

/** Makes connection pools from Boot's settings, with Boot's order of precedence. */
final class Pools {
  private static final String EMBEDDED = "jdbc:h2:file:./data/balance";
  private static final String[] URL = {
    "spring.datasource.hikari.jdbc-url", "spring.datasource.url"
  };
  private static final String[] USER = {
    "spring.datasource.hikari.username", "spring.datasource.username"
  };
  private static final String[] PASSWORD = {
    "spring.datasource.hikari.password", "spring.datasource.password"
  };

  private final ConfigurableEnvironment environment;
  private final Binder binder;
  private final String url;
  private final int maxLoads;

  Pools(ConfigurableEnvironment environment, int maxLoads) {
    this.environment = environment;
    this.binder = Binder.get(environment);
    this.maxLoads = maxLoads;
    DatabaseSettingsCheck.run(environment, given(URL).isPresent());
    this.url = given(URL).map(this::value).orElse(EMBEDDED);
    if (!isPostgres()
        && (!url.startsWith("jdbc:h2:")
            || url.matches("(?i)jdbc:h2:(tcp|ssl):.*|.*AUTO_SERVER.*"))) {
      throw new FailureAnalyzedException(
          given(URL).orElseThrow() + " names a database that the service does not run on.",
          "Name PostgreSQL (jdbc:postgresql://host/name) or an embedded H2 (jdbc:h2:file:./path).");
    }
  }

  boolean isPostgres() {
    return url.startsWith("jdbc:postgresql:");
  }

  /** The schema that the settings name for the service's tables, if any. */
  Optional<String> schema() {
    return given("spring.flyway.default-schema", "spring.datasource.hikari.schema")
        .map(this::value);
  }

  /** Whether a schema that already holds something may be used. Flyway's own default is no. */
  boolean mayShareSchema() {
    return binder.bind("spring.flyway.baseline-on-migrate", Boolean.class).orElse(true);
  }

  /** It opens at its first use, and can be changed until then. */
  HikariDataSource of(Pool pool) {
    HikariDataSource source = new HikariDataSource();
    source.setConnectionTimeout(pool == Pool.BULK ? 30_000 : 2_000);
    source.setValidationTimeout(500);
    if (pool == Pool.BULK) {
      source.setMinimumIdle(0);
    }
    source.setExceptionOverride(PostgresCheck.POOLER_HINT);
    given("spring.datasource.driver-class-name")
        .map(this::value)
        .ifPresent(source::setDriverClassName);
    binder.bind("spring.datasource.hikari", Bindable.ofInstance(source));
    source.setJdbcUrl(url);
    source.setPoolName(pool.label());
    source.setMaximumPoolSize(pool == Pool.LOADS ? maxLoads : pool.size);
    // Hikari would set it for the session. Each transaction sets it instead.
    source.setSchema(null);
    if (source.getCredentialsProviderClassName() == null) {
      logIn(source, given(USER), given(PASSWORD));
    }
    if (isPostgres()) {
      PostgresDialect.configure(source, pool);
    } else {
      String own = source.getConnectionInitSql();
      H2Dialect.configure(source, pool);
      if (own != null) {
        source.setConnectionInitSql(own + ";" + source.getConnectionInitSql());
      }
    }
    return source;
  }

  /** For work at the start, before it is known whether a pooler stands in between. */
  HikariDataSource forStart() {
    HikariDataSource source = of(Pool.BULK);
    source.setPoolName("balance-start");
    source.setMinimumIdle(0);
    if (isPostgres()) {
      source.addDataSourceProperty("ApplicationName", source.getPoolName());
      source.addDataSourceProperty("prepareThreshold", "0");
      // Migrating a large history takes as long as it takes.
      source.addDataSourceProperty("socketTimeout", "0");
    }
    return source;
  }

  /** As {@link #forStart}, but for what {@code spring.flyway.*} sets apart. */
  HikariDataSource forMigrations() {
    HikariDataSource source = forStart();
    given("spring.flyway.url").map(this::value).ifPresent(source::setJdbcUrl);
    given("spring.flyway.driver-class-name").map(this::value).ifPresent(source::setDriverClassName);
    binder
        .bind("spring.flyway.jdbc-properties", Bindable.mapOf(String.class, String.class))
        .orElse(Map.of())
        .forEach(source::addDataSourceProperty);
    Optional<String> user = given("spring.flyway.user");
    Optional<String> password = given("spring.flyway.password");
    if (user.isPresent() || password.isPresent()) {
      source.setCredentialsProviderClassName(null);
      logIn(source, user.or(() -> given(USER)), password);
    }
    return source;
  }

  /** Opens the pool, or stops the start with the server's or the driver's reason. */
  static HikariDataSource opened(HikariDataSource source) {
    try {
      source.getConnection().close();
      return source;
    } catch (SQLException e) {
      throw new FailureAnalyzedException(
          "No connection to the database: " + e.getMessage(),
          "Check that it runs, and the URL, role and password in spring.datasource.* and spring.flyway.*.",
          e);
    }
  }

  private void logIn(HikariDataSource source, Optional<String> user, Optional<String> password) {
    String name = user.map(this::value).orElse(null);
    var secret = password.map(setting -> new RotatingPassword(environment, setting));
    source.setCredentialsProvider(
        () -> Credentials.of(name, secret.map(RotatingPassword::current).orElse(null)));
  }

  /** The first of these settings that has a value. */
  private Optional<String> given(String... settings) {
    return Stream.of(settings).filter(setting -> StringUtils.hasText(value(setting))).findFirst();
  }

  private @Nullable String value(String setting) {
    return binder.bind(setting, String.class).orElse(null);
  }
}
