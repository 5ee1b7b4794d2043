package org.balanceservice.platform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.ServiceContext;
import org.balanceservice.testing.Setup;
import org.balanceservice.testing.TestDatabase;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * What PostgreSQL keeps plain SQL from doing. The manual's roles were set up under storage format
 * 2, in a schema that also has another application's function, and the service has upgraded it.
 */
class DatabaseGuardsIT {
  private static final String OUR_FUNCTIONS =
      " from pg_proc where pronamespace = 'money'::regnamespace and proname <> 'theirs'";

  private static final TestDatabase database = SecuredPostgres.SERVER.newDatabase();
  private static Roles roles;
  private static JdbcTemplate operator;
  private static ServiceContext service;
  private static Api api;

  @BeforeAll
  static void upgrade() {
    roles = Roles.create(database);
    database.sql().execute("grant temporary on database " + database.name() + " to public");
    Flyway.configure()
        .dataSource(database.url(), roles.owner(), PostgresServer.PASSWORD)
        .locations("classpath:db/postgresql")
        .defaultSchema("money")
        .target("3")
        .load()
        .migrate();
    operator = roles.operator();
    database
        .sql()
        .execute(
            "set role " + roles.owner() + "; create function money.theirs() returns int return 1");
    service = Setup.of(database, roles).start();
    api = service.api();
    Tour.take(api, api);
  }

  @AfterAll
  static void stop() {
    service.close();
  }

  @Test
  void everyFunctionSearchesOnlyTheServicesSchemaAndThenTemporaryTables() {
    assertThat(functions("true")).contains("log_position");
    assertThat(functions("not 'search_path=money, pg_temp' = any (coalesce(proconfig, '{}'))"))
        .isEmpty();
  }

  @Test
  void onlyTheRunningRoleMayCallAFunctionAndNoneThatIsATrigger() {
    assertThat(functions("has_function_privilege('public', oid, 'execute')")).isEmpty();
    assertThat(functions("has_function_privilege('%s', oid, 'execute')".formatted(roles.runner())))
        .containsExactlyElementsOf(functions("prorettype <> 'trigger'::regtype"));
    assertThatThrownBy(() -> operator.execute("select money.current_era()"))
        .rootCause()
        .hasMessageContaining("permission denied");
  }

  @Test
  void anotherApplicationsFunctionIsLeftAsItWas() {
    String untouched =
        "select count(*) from pg_proc where proname = 'theirs' and proconfig is null and proacl is null";
    assertThat(database.number(untouched)).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "table account_history (like money.account_history including defaults)",
        "view current_timeline as select 1 as name, 1 / (random() * 0)::int as base; grant select on current_timeline to public",
        "table currency (code text, decimals int)"
      })
  void anOperatorsTemporaryTableOrViewStandsInForNoneOfOurs(String temporary) {
    String id = "shadowed-" + Integer.toHexString(temporary.hashCode());
    api.put(id, "1").expect(201);
    api.get(id).expect(200);
    // To copy a table's definition, a role must be able to read it.
    database.sql().execute("grant select on money.account_history to public");

    operator.execute(
        "create temporary %s; update money.account set balance = 2 where id = '%s'"
            .formatted(temporary, id));

    assertThat(api.history(id).json().at("/changes/0/actor").asString()).endsWith("_operator");
    Tour.patiently().until(() -> api.get(id).balance().equals("2.00"));
  }

  /** As behind a pooler, where another client may have left one in the session. */
  @Test
  void aTemporaryTableInTheServicesOwnSessionStandsInForNoneOfOurs() {
    String leftBehind =
        "create temporary table account_history (like money.account_history including all)";
    Setup setup =
        Setup.of(database, roles).set("spring.datasource.hikari.connection-init-sql", leftBehind);
    try (ServiceContext other = setup.start()) {
      other.api().put("own-session", "1").expect(201);
    }
    assertThat(
            database.number(
                "select count(*) from money.account_history where account_id = 'own-session'"))
        .isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "truncate account_history",
        "delete from account_history where idempotency_key = 'once'",
        "update account_history set idempotency_key = null",
        "truncate transfer_leg",
        "delete from transfer_leg",
        "update transfer_leg set transfer_id = 'other'",
        "truncate transfer_block",
        "truncate hold",
        "delete from hold",
        "update hold set state = 'open'",
        "update hold set drawn = 0",
        "truncate tombstone",
        "delete from tombstone",
        "update tombstone set version = 0",
        "truncate currency",
        "delete from currency where code = 'PTS'",
        "update currency set decimals = 0"
      })
  void whatKeepsMoneyFromMovingTwiceCanBeNeitherDeletedNorChanged(String statement) {
    assertThatThrownBy(() -> database.sql().execute("set search_path = money; " + statement))
        .rootCause()
        .hasMessageContaining("is refused");

    assertThat(api.adjust("buyer", "-10", "once").header("Idempotent-Replayed")).isNotNull();
    Tour.transfer(api, "order", "buyer", "shop", "20");
    assertThat(api.get("buyer").balance()).isEqualTo("65.00");
  }

  private static List<String> functions(String condition) {
    return database
        .sql()
        .queryForList(
            "select proname" + OUR_FUNCTIONS + " and " + condition + " order by 1", String.class);
  }
}
