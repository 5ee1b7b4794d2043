package org.balanceservice.db;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.balanceservice.ledger.accounts.OnAPair;
import org.balanceservice.ledger.accounts.Waits;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What an operator types into PostgreSQL is an ordinary change, or is refused. */
class PlainSqlIT extends OnAPair {
  private static final String INSERT = "insert into account (id, balance, currency) ";

  @BeforeAll
  static void createAccount() {
    a.put("kept", "1.00").expect(201);
  }

  @AfterEach
  void historyAddsUpToEveryBalanceAndVersion() {
    String mismatches =
        """
        select count(*) from account
        left join (select account_id as id, sum(amount), count(*) from account_history group by 1) h using (id)
        where (balance, version) is distinct from (h.sum, h.count)
        """;
    assertThat(pair.database().number(mismatches)).isZero();
  }

  @Test
  void insertUpdateAndUpsertShowOnBothInstancesAfterOneLease() {
    for (String id : List.of("updated", "upserted")) {
      a.put(id, "10.00").expect(201);
      pair.assertBothShow(id, "10.00");
    }
    pair.apis().forEach(each -> each.get("inserted").expect(404));

    sql(INSERT + "values ('inserted', 5, 'USD')");
    sql("update account set balance = balance - 2.5, version = 1 where id = 'updated'");
    sql(
        INSERT
            + "values ('upserted', 30, 'CNY'), ('upserted-new', 7, 'JPY')"
            + " on conflict (id) do update set balance = excluded.balance");
    pair.passOneLease();

    pair.assertBothShow("inserted", "5.00");
    pair.assertBothShow("updated", "7.50");
    pair.assertBothShow("upserted", "30.00");
    pair.assertBothShow("upserted-new", "7");
    assertThat(history("inserted")).containsExactly("1 sql 5.00");
    assertThat(history("updated")).containsExactly("2 sql -2.50", "1 create 10.00");
    assertThat(history("upserted")).containsExactly("2 sql 20.00", "1 create 10.00");
  }

  @Test
  void insertContinuesTheVersionsOfADeletedAccount() {
    a.put("reborn", "0").expect(201);
    a.delete("reborn").expect(204);

    sql(INSERT + "values ('reborn', 4, 'EUR')");

    assertThat(a.adjust("reborn", "1", "k").expect(200).version()).isEqualTo(4);
  }

  @Test
  void bulkUpdateRebuildsTheGateAndShowsAfterOneLease() {
    assertLargeChangeShows("bulk", "update account set balance = 2 where id like 'bulk-%'");
  }

  @Test
  void manySingleRowStatementsInOneTransactionRebuildTheGateAndShowAfterOneLease() {
    assertLargeChangeShows(
        "loop",
        """
        do $$ begin
          for n in 1..22000 loop update account set balance = 2 where id = 'loop-' || n; end loop;
        end $$
        """);
  }

  private static void assertLargeChangeShows(String prefix, String change) {
    sql(INSERT + "select '" + prefix + "-' || n, 1, 'CNY' from generate_series(1, 22000) n");
    pair.passOneLease();
    List<String> samples = List.of(prefix + "-1", prefix + "-22000");
    samples.forEach(id -> pair.assertBothShow(id, "1.00"));
    samples.forEach(pair::awaitInRedis);
    pair.awaitHealthy();
    long builds = a.count("/gate/builds");

    sql(change);
    pair.passOneLease();

    samples.forEach(id -> pair.assertBothShow(id, "2.00"));
    Waits.until(() -> a.count("/gate/builds") > builds);
  }

  @Test
  void transactionThatCommitsLateIsNotSkipped() throws SQLException {
    a.put("late", "1.00").expect(201);
    pair.assertBothShow("late", "1.00");
    try (Connection operator = pair.database().connect()) {
      operator.setAutoCommit(false);
      // Within a savepoint, where rows carry the id of a subtransaction.
      operator
          .createStatement()
          .execute("savepoint s; update account set balance = 2 where id = 'late'");
      a.put("overtaking", "1.00").expect(201);
      pair.assertBothShow("late", "1.00");
      operator.commit();
    }
    pair.passOneLease();
    pair.assertBothShow("late", "2.00");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          delete from account where id = 'kept'                  | DELETE on the account table is refused
          truncate account                                       | TRUNCATE on the account table is refused
          insert into account values ('-1', 1, 'CNY')            | '-1' is not an account id
          insert into account values ('-1.5', 1, 'CNY')          | '-1.5' is not an account id
          insert into account values ('_+_', 1, 'CNY')           | '_+_' is not an account id
          insert into account values ('a b', 1, 'CNY')           | 'a b' is not an account id
          insert into account values (E'a\\n', 1, 'CNY')         | is not an account id
          insert into account values ('x', 1, 'cny')             | 'cny' is not a currency code
          insert into account values ('x', 1, 'XAU')             | 'XAU' is not a currency code
          insert into account values ('x', 1.5, 'JPY')           | JPY has 0 decimals, so 1.5 would need rounding
          update account set balance = 0.001 where id = 'kept'   | CNY has 2 decimals, so 0.001 would need rounding
          update account set balance = -1 where id = 'kept'      | available_is_not_negative
          update account set balance = 1e18 where id = 'kept'    | balance_has_at_most_18_digits
          update account set balance = 'NaN' where id = 'kept'   | balance_has_at_most_18_digits
          update account set currency = 'USD' where id = 'kept'  | id and currency of account kept never change
          update account set id = 'other' where id = 'kept'      | id and currency of account kept never change
          """)
  void statementThatBreaksARuleIsRefusedWithItsCause(String statement, String cause) {
    assertThatThrownBy(() -> sql(statement)).rootCause().hasMessageContaining(cause);
    assertThat(history("kept")).containsExactly("1 create 1.00");
  }

  @Test
  void anIdOfEveryCharacterAndFullLengthIsInsertedAndCachedInRedis() {
    String id = "-._:@+|=~" + "x".repeat(119);
    sql("insert into account values ('" + id + "', 1, 'CNY')");
    pair.passOneLease();

    pair.assertBothShow(id.replace("|", "%7C"), "1.00");
    String key = pair.database().redisKey(id);
    Waits.until(() -> pair.redis().commands().exists(key) == 1);
  }

  private static void sql(String statement) {
    pair.database().sql().execute(statement);
  }

  private static List<String> history(String id) {
    return a.history(id)
        .expect(200)
        .json()
        .required("changes")
        .valueStream()
        .map(
            line ->
                String.join(
                    " ",
                    line.required("version").asString(),
                    line.required("kind").asString(),
                    line.required("amount").asString()))
        .toList();
  }
}
