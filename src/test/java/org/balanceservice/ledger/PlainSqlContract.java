package org.balanceservice.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.balanceservice.web.Client.newId;
import static org.balanceservice.web.Client.refused;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.balanceservice.ledger.rules.Account;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Command;
import org.balanceservice.ledger.rules.Decision;
import org.balanceservice.ledger.rules.Funds;
import org.balanceservice.ledger.rules.Memo;
import org.balanceservice.ledger.rules.MemoryBooks;
import org.balanceservice.ledger.rules.Posting;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Refusal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.dao.DataIntegrityViolationException;
import tools.jackson.databind.json.JsonMapper;

/** Plain SQL, which only PostgreSQL takes. */
interface PlainSqlContract extends OnALedger {
  /**
   * A row of an import sets what an {@code update} can. Each case starts from 100.00, with 30.00
   * held and a credit limit of 50.00, or from no account.
   */
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          active, 0,                     50,    false, CNY, true
          active, -20,                   50,    false, CNY, true
          active, -20.01,                50,    false, CNY, false
          active, 30,                    0,     false, CNY, true
          active, 29.99,                 0,     false, CNY, false
          active, -70,                   100,   false, CNY, true
          active, 100,                   -1,    false, CNY, false
          active, 100.001,               50,    false, CNY, false
          active, 100,                   0.001, false, CNY, false
          active, 99.5000,               50.0,  false, CNY, true
          active, 999999999999999999.99, 50,    false, CNY, true
          active, 1e18,                  50,    false, CNY, false
          active, 100,                   1e18,  false, CNY, false
          active, 100,                   50,    false, USD, false
          active, 100,                   50,    true,  CNY, true
          active, 90,                    50,    true,  CNY, true
          frozen, 101,                   50,    true,  CNY, false
          frozen, 99,                    50,    true,  CNY, false
          frozen, 100,                   60,    true,  CNY, true
          frozen, 99,                    50,    false, CNY, true
          absent, 5,                     0,     false, JPY, true
          absent, 5.5,                   0,     false, JPY, false
          absent, -5,                    0,     false, CNY, false
          absent, -5,                    5,     true,  CNY, true
          absent, 5,                     0,     false, ZZZ, false
          """)
  default void theTriggersAndTheMoneyFunctionAgree(
      String start,
      String balance,
      String limit,
      boolean frozen,
      String currency,
      boolean allowed) {
    String id = newId();
    MemoryBooks books = new MemoryBooks();
    AccountId account = new AccountId(id);
    String sql =
        "insert into account (balance, credit_limit, frozen, currency, id) values (%s, %s, %s, '%s', '%s')";
    if (!start.equals("absent")) {
      boolean wasFrozen = start.equals("frozen");
      api().put(id, "100").expect(201);
      hold(id, "30");
      patch(id, "{'creditLimit':50,'frozen':" + wasFrozen + "}").expect(200);
      books.put(
          new Account(
              account,
              3,
              new Funds(
                  books.currency("CNY"),
                  new BigDecimal(100),
                  new BigDecimal(30),
                  new BigDecimal(50),
                  wasFrozen)));
      sql =
          "update account set balance = %s, credit_limit = %s, frozen = %s, currency = '%s' where id = '%s'";
    }
    String statement = sql.formatted(balance, limit, frozen, currency, id);
    Supplier<Decision> decision =
        () ->
            books.apply(
                new Command.Import(
                    account,
                    new BigDecimal(balance),
                    currency,
                    new BigDecimal(limit),
                    frozen,
                    Memo.NONE));

    if (!allowed) {
      assertThatThrownBy(decision::get).isInstanceOf(Refusal.class);
      assertThatThrownBy(() -> ledger().sql().update(statement))
          .isInstanceOf(DataIntegrityViolationException.class);
      return;
    }
    Posting posting = decision.get().postings().get(0);
    ledger().sql().update(statement);
    assertThat(items(get("/accounts?prefix=" + id), "balances"))
        .containsExactly(JsonMapper.shared().readTree(posting.after().json()));
    assertThat(field(changes(id, "").get(0), "kind", "amount", "actor"))
        .isEqualTo(
            "sql "
                + posting.moved().toPlainString()
                + " "
                + ledger().sql().queryForObject("select current_user", String.class));
  }

  @Test
  default void plainSqlCannotChangeWhatIsHeld() {
    String id = open("10");
    hold(id, "5");
    assertThatThrownBy(() -> ledger().sql().update("update account set held = 0 where id = ?", id))
        .hasMessageContaining("open holds");
  }

  @Test
  default void aTimeIsNotAnsweredForWhileAnOlderChangeMayStillCommit() throws SQLException {
    String id = open("10");
    Instant before = Instant.now().minusSeconds(1);
    Instant midnight;
    try (Connection operator = ledger().sql().getDataSource().getConnection();
        Statement statement = operator.createStatement()) {
      operator.setAutoCommit(false);
      statement.execute("update account set balance = 7 where id = '" + id + "'");
      midnight = Instant.now();
      refused(get("/balance/" + id + "?asOf=" + midnight), Problem.ACCOUNT_BUSY);
      refused(get("/balance/" + id + "/statement?to=" + midnight), Problem.ACCOUNT_BUSY);
      var export = CompletableFuture.supplyAsync(() -> get("/admin/export?asOf=" + midnight));
      refused(get("/admin/totals?asOf=" + midnight), Problem.ACCOUNT_BUSY);
      refused(export.join(), Problem.ACCOUNT_BUSY);
      get("/admin/totals?asOf=" + before).expect(200);
      send("PUT", "/balance/" + id + "/metadata", "{'needs':'no lock on the money'}").expect(200);
      operator.commit();
    }
    assertThat(get("/admin/totals?prefix=" + id + "&asOf=" + midnight).body()).contains("7.00");
    assertThat(get("/balance/" + id + "?asOf=" + midnight).balance()).isEqualTo("7.00");
  }

  @Test
  default void aReportDoesNotWaitForATransactionThatOnlyReadsAccounts() throws SQLException {
    String id = open("10");
    try (Connection analyst = ledger().sql().getDataSource().getConnection();
        Statement statement = analyst.createStatement()) {
      analyst.setAutoCommit(false);
      statement.execute("create temporary table copy as select * from account");

      assertThat(get("/admin/totals?prefix=" + id + "&asOf=" + Instant.now()).expect(200).body())
          .contains("10.00");
      analyst.rollback();
    }
  }
}
