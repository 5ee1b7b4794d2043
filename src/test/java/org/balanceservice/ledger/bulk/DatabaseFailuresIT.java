package org.balanceservice.ledger.bulk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.ledger.bulk.Imports.file;
import static org.balanceservice.ledger.bulk.Imports.send;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.Supplier;
import org.balanceservice.ledger.accounts.Waits;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.testing.Answer;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.ServiceContext;
import org.balanceservice.testing.Setup;
import org.balanceservice.testing.StalledCommit;
import org.balanceservice.testing.TestDatabase;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an import or an export tells its caller when PostgreSQL fails or refuses it. */
class DatabaseFailuresIT {
  private static TestDatabase database;
  private static String role;
  private static ServiceContext service;
  private static Api api;

  /** The service's role is no superuser, so that it can lack a grant. */
  @BeforeAll
  static void start() {
    database = PostgresServer.shared().newDatabase();
    role = database.name() + "_service";
    execute(
        "create role %1$s login password 'secret'; alter database %2$s owner to %1$s"
            .formatted(role, database.name()));
    service =
        Setup.of(database)
            .set("spring.datasource.username", role)
            .set("spring.datasource.password", "secret")
            .start();
    service.awaitHealthy();
    api = service.api();
  }

  @AfterAll
  static void stop() {
    service.close();
    database.close();
    PostgresServer.shared().sql().execute("drop role " + role);
  }

  @Test
  void aLostConnectionBeforeAnyCommitLeavesNoDoubt() throws SQLException {
    for (Supplier<Answer> request : requests("lost-")) {
      try (Connection operator = database.connect();
          Statement statement = operator.createStatement()) {
        operator.setAutoCommit(false);
        statement.execute("lock table account");

        Answer answer = cutOffWhile("wait_event = 'relation'", request);

        assertThat(answer.expect(503).body()).doesNotContain("may have");
      }
    }
    assertThat(lastOutcome()).isEqualTo("rejected");
  }

  @Test
  void aMissingGrantIsNamedWithNoAdviceToRepeat() {
    execute("revoke select on account from " + role);
    try {
      for (Supplier<Answer> request : requests("grant-")) {
        assertFinal(request.get(), Problem.INTERNAL_ERROR, "permission denied for table account");
      }
    } finally {
      execute("grant select on account to " + role);
    }
  }

  /** The last of them refuses only at the commit. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "check (balance <> 77)",
        "unique (balance)",
        "unique (balance) deferrable initially deferred"
      })
  void anOperatorsConstraintIsNamedWithNoAdviceToRepeat(String constraint) {
    execute("alter table account add constraint house_rule " + constraint);
    try {
      assertFinal(send(api, "", file("rule-", 2, "77")), Problem.DATABASE_REFUSED, "house_rule");
    } finally {
      execute("alter table account drop constraint house_rule");
    }
    assertThat(lastOutcome()).isEqualTo("rejected");
    api.get("rule-0").expect(404);
  }

  @Test
  void aLostConnectionDuringTheCommitSaysHowToLearnTheOutcome() {
    api.put("commit-0", "1").expect(201);
    try (StalledCommit unused = new StalledCommit(database, "commit-0")) {
      execute("grant select on stalled to " + role);

      Answer answer =
          cutOffWhile(
              "wait_event = 'PgSleep'",
              () -> send(api, "?overwrite=true", file("commit-", 1, "2")));

      assertThat(answer.expect(503).body())
          .contains("may have committed", "A dry run")
          .doesNotContain("Idempotency-Key");
    }
    assertThat(lastOutcome()).isEqualTo("failed");
  }

  /** An export, a dry run and an import. */
  private static List<Supplier<Answer>> requests(String prefix) {
    return List.of(
        () -> api.send("GET", "/admin/export"),
        () -> send(api, "?dryRun=true", file(prefix, 1, "1")),
        () -> send(api, "", file(prefix, 1, "1")));
  }

  private static Answer cutOffWhile(String waiting, Supplier<Answer> request) {
    String terminate =
        "select count(pg_terminate_backend(pid)) from pg_stat_activity"
            + " where datname = current_database() and "
            + waiting;
    var answer = Waits.inBackground(request);
    Waits.until(
        () -> {
          database.number(terminate);
          return answer.isDone();
        });
    return answer.join();
  }

  private static void assertFinal(Answer answer, Problem problem, String cause) {
    assertThat(answer.expect(problem.status()).code()).isEqualTo(problem.code());
    assertThat(answer.header("Retry-After")).isNull();
    assertThat(answer.body()).contains(cause).doesNotContain("may have", "again");
  }

  private static String lastOutcome() {
    return service.bean(ImportProgress.class).last().outcome();
  }

  private static void execute(String sql) {
    database.sql().execute(sql);
  }
}
