package org.balanceservice.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.web.Client.newId;
import static org.balanceservice.web.Client.refused;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.function.Supplier;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.testing.Answer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Rows that were changed behind the service's back. Each test puts its rows right again. */
interface DamageContract extends OnALedger {
  /**
   * The account $a pays $b with the transfer $t, has the open hold $h and has captured $c. The
   * transfer $d draws on $h, and $r reverses it.
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          account         | id = '$a'                         | balance      | 99    | account $a
          account         | id = '$a'                         | version      | 9     | account $a
          account         | id = '$a'                         | credit_limit | 1     | account $a
          account         | id = '$a'                         | held         | 2     | account $a
          account         | id = '$b'                         | currency     | 'ZZZ' | account $b
          account_history | account_id = '$a' and version = 1 | amount       | 99    | account $a
          hold            | id = '$h'                         | amount       | 1     | account $a
          hold            | id = '$h'                         | state        | 'x'   | account $a
          hold            | id = '$h'                         | currency     | 'USD' | hold $h
          hold            | id = '$c'                         | captured     | 1     | hold $c
          transfer_leg    | transfer_id = '$t'                | amount       | 1     | transfer $t
          transfer_leg    | transfer_id = '$t'                | to_account   | 'x'   | transfer $t
          transfer_leg    | transfer_id = '$t'                | reference    | 'x'   | transfer $t
          transfer_block  | account_id = '$b'                 | block        | 1     | account $b
          hold            | id = '$h'                         | drawn        | 0.5   | hold $h
          hold            | id = '$c'                         | drawn        | 1     | hold $c
          transfer_leg    | transfer_id = '$d'                | hold_id      | null  | hold $h
          transfer_leg    | transfer_id = '$d'                | hold_id      | 'x'   | transfer $d
          transfer_leg    | transfer_id = '$r'                | amount       | 2     | transfer $d
          transfer_leg    | transfer_id = '$r'                | reverses     | '$r'  | transfer $r
          account_history | account_id = '$b' and version = 2 | amount       | 6     | transfer $t
          account_history | account_id = '$b' and version = 2 | transfer_id  | null  | transfer $t
          """)
  default void theAuditNamesWhatWasCorrupted(
      String table, String row, String column, String value, String fault) {
    String id = newId();
    api().put(id + "a", "100").expect(201);
    api().put(id + "b", "0").expect(201);
    transfer(api(), id + "t", leg(id + "a", id + "b", "5")).expect(201);
    hold(api(), id + "h", id + "a", "2").expect(201);
    hold(api(), id + "c", id + "a", "3").expect(201);
    capture(id + "c", "{}").expect(200);
    transfer(api(), id + "d", draw(id + "h", id + "b", "1")).expect(201);
    reverse(api(), id + "r", id + "d").expect(201);

    damaged(
        table,
        row.replace("$", id),
        column,
        value.replace("$", id),
        () -> {
          List<JsonNode> faults = audit();
          assertThat(fields(faults, "subject", "id")).contains(fault.replace("$", id));
          assertThat(fields(faults, "detail"))
              .allSatisfy(detail -> assertThat(detail).contains(id));
        });
  }

  @Test
  default void theAuditFindsAMissingVersionThatMovedNothing() {
    String id = open("1");
    patch(id, "{'frozen':true}").expect(200);
    patch(id, "{'frozen':false}").expect(200);
    String move =
        "update account_history set account_id = '%s' where account_id = '%s' and version = 2";
    ledger().behindItsBack(move.formatted(id + "x", id));
    try {
      assertThat(fields(audit(), "id")).containsExactly(id, id + "x");
    } finally {
      ledger().behindItsBack(move.formatted(id, id + "x"));
    }
    assertThat(audit()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '"',
      value = {"currency, 'ZZZ'", "amount, 1.001", "amount, 6", "state, 'x'", "account_id, 'a b'"})
  default void aDamagedHoldFailsOnlyItsOwnRequests(String column, String value) {
    String account = open("100");
    String hold = hold(account, "5");
    damaged(
        "hold",
        "id = '" + hold + "'",
        column,
        value,
        () -> assertOnlyItFails(account, () -> release(hold)));
    release(hold).expect(200);
  }

  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '"',
      value = {
        "transfer_leg, to_account, 'a b'",
        "transfer_leg, to_account, 'x'",
        "account_history, currency, 'ZZZ'"
      })
  default void aDamagedTransferFailsOnlyItsOwnRequests(String table, String column, String value) {
    String account = open("100");
    String id = newId();
    String leg = leg(account, open("0"), "5");
    transfer(api(), id, leg).expect(201);
    damaged(
        table,
        "transfer_id = '" + id + "'",
        column,
        value,
        () -> {
          assertOnlyItFails(account, () -> transfer(api(), id, leg));
          assertOnlyItFails(account, () -> reverse(api(), newId(), id));
          refused(get("/transfers/" + id), Problem.INTERNAL_ERROR);
          assertThat(items(get("/transfers?accountId=" + account), "unreadable"))
              .extracting(JsonNode::asString)
              .containsExactly(id);
        });
  }

  @Test
  default void aReportShowsOrNamesARowThatBreaksTheRules() {
    String id = open("1");
    api().put(id + "x", "2").expect(201);
    String hold = hold(id, "1");

    damaged(
        "account",
        "id = '" + id + "'",
        "currency",
        "'ZZZ'",
        () -> {
          Answer page = get("/accounts?prefix=" + id);
          assertThat(fields(items(page, "balances"), "accountId")).containsExactly(id + "x");
          assertThat(items(page, "unreadable")).extracting(JsonNode::asString).containsExactly(id);
          assertThat(field(get("/admin/totals").json().at("/totals/ZZZ"), "accounts", "balance"))
              .isEqualTo("1 1");
        });
    damaged(
        "hold",
        "id = '" + hold + "'",
        "amount",
        "0.001",
        () ->
            assertThat(items(get("/balance/" + id + "/holds"), "unreadable"))
                .extracting(JsonNode::asString)
                .containsExactly(hold));
    damaged(
        "account_history",
        "account_id = '" + id + "' and version = 1",
        "amount",
        "1.005",
        () -> {
          assertThat(fields(changes(id, ""), "amount")).containsExactly("0.00", "1.005");
          assertThat(get("/balance/" + id + "/statement").body()).contains(",1.005,", ",closing,");
        });
  }

  /** Requests that arrive together share a transaction. */
  private void assertOnlyItFails(String account, Supplier<Answer> request) {
    List<Answer> answers =
        race(16, (api, n) -> n % 2 == 0 ? request.get() : api().adjust(account, "1", "k" + n));
    for (List<Answer> pair : Lists.partition(answers, 2)) {
      assertThat(refused(pair.get(0), Problem.INTERNAL_ERROR)).contains("needs repair");
      pair.get(1).expect(200);
    }
  }

  private void damaged(String table, String rows, String column, String value, Runnable check) {
    String before =
        ledger()
            .sql()
            .queryForList("select %s from %s where %s".formatted(column, table, rows), String.class)
            .get(0);
    String update = "update %s set %s = %%s where %s".formatted(table, column, rows);
    ledger().behindItsBack(update.formatted(value));
    try {
      check.run();
    } finally {
      ledger().behindItsBack(update.formatted(before == null ? "null" : "'" + before + "'"));
    }
  }
}
