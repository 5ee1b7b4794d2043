package org.balanceservice.db;

import org.balanceservice.settings.RefusedSettings;
import org.springframework.core.env.Environment;

/**
 * Stops the start at any of Boot's datasource, Hikari and Flyway settings that can't be honoured.
 */
final class DatabaseSettingsCheck {
  private DatabaseSettingsCheck() {}

  static void run(Environment environment, boolean hasUrl) {
    RefusedSettings.refuse(
        environment,
        "The service opens its own Hikari pools from spring.datasource.url.",
        "spring.datasource.type=com.zaxxer.hikari.HikariDataSource",
        "spring.datasource.jndi-name",
        "spring.datasource.xa",
        "spring.datasource.tomcat",
        "spring.datasource.dbcp2",
        "spring.datasource.oracleucp",
        "spring.datasource.embedded-database-connection=none",
        "spring.datasource.connection-fetch=eager",
        "spring.datasource.hikari.data-source-class-name",
        "spring.datasource.hikari.data-source-j-n-d-i",
        "spring.datasource.hikari.catalog");
    RefusedSettings.refuse(
        environment,
        "Each kind of work has its own pool. balance.database.max-loads sizes the one for reads.",
        "spring.datasource.name",
        "spring.datasource.hikari.pool-name",
        "spring.datasource.hikari.maximum-pool-size");
    RefusedSettings.refuse(
        environment,
        "The service sets up each transaction itself.",
        "spring.datasource.hikari.auto-commit=true",
        "spring.datasource.hikari.read-only=false",
        "spring.datasource.hikari.transaction-isolation=TRANSACTION_READ_COMMITTED");
    RefusedSettings.refuse(
        environment,
        "Each start applies the migrations that are missing, in one transaction. With none missing, it needs no right to change tables.",
        "spring.flyway.enabled=true",
        "spring.flyway.target=latest",
        "spring.flyway.baseline-version=0",
        "spring.flyway.skip-executing-migrations=false",
        "spring.flyway.execute-in-transaction=true",
        "spring.flyway.postgresql.transactional-lock=true");
    RefusedSettings.refuse(
        environment,
        "spring.datasource.hikari.initialization-fail-timeout says how long a start waits for the database.",
        "spring.flyway.connect-retries=0",
        "spring.flyway.connect-retries-interval");
    if (!hasUrl) {
      RefusedSettings.refuse(
          environment,
          "spring.datasource.url is not set, and the balances would go to a local H2. If that is meant, set it to jdbc:h2:file:./data/balance.",
          "spring.datasource.username",
          "spring.datasource.password",
          "spring.datasource.driver-class-name",
          "spring.datasource.hikari.username",
          "spring.datasource.hikari.password",
          "spring.datasource.hikari.driver-class-name",
          "spring.datasource.hikari.data-source-properties",
          "spring.flyway.url",
          "spring.flyway.user");
    }
  }
}
