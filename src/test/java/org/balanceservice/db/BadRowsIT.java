package org.balanceservice.db;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.balanceservice.ledger.accounts.OnAPair;
import org.balanceservice.ledger.accounts.Waits;
import org.balanceservice.testing.Answer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A row that breaks the rules, or a unit that no JDK knows, stops nothing but itself. */
class BadRowsIT extends OnAPair {
  private static final String TRIGGERS_OFF = "set session_replication_role = replica; ";

  @Test
  void currencyThatOnlyTheTableKnowsIsServedByEveryInstance() {
    sql(
        "insert into currency values ('ZZQ', 3); insert into account values ('new-unit', 1.5, 'ZZQ')");

    assertThat(a.adjust("new-unit", "0.001", "k").expect(200).balance()).isEqualTo("1.501");

    pair.assertBothShow("new-unit", "1.501");
    assertThat(b.history("new-unit").expect(200).body()).contains("\"1.500\"");
  }

  @ParameterizedTest
  @CsvSource({"unknown-unit, 1, ZZZ", "too-precise, 1.001, CNY"})
  void unreadableAccountFailsOnlyItsOwnRequests(String id, String balance, String currency) {
    sql(
        TRIGGERS_OFF
            + "insert into account values ('%s', %s, '%s')".formatted(id, balance, currency));
    a.send("POST", "/admin/cache/flush").expect(204);
    Waits.atOnce(20, i -> a.put(id + i, "1").expect(201));

    List<Answer> answers =
        Waits.atOnce(
            80,
            i ->
                switch (i % 4) {
                  case 0 -> a.adjust(id, "1", "key-" + i);
                  case 1 -> a.batch(id, id + i / 4);
                  case 2 -> a.adjust(id + i / 4, "1", "key");
                  default -> a.get(id + i / 4);
                });

    for (int i = 0; i < answers.size(); i++) {
      answers.get(i).expect(i % 4 < 2 ? 500 : 200);
    }
    assertThat(answers.get(0).body()).contains(id, "needs repair");
  }

  @Test
  void changeOfARowWithABadIdIsSkippedAndCounted() {
    a.put("good", "1.00").expect(201);
    pair.assertBothShow("good", "1.00");
    sql(TRIGGERS_OFF + "insert into account values ('bad id', 1, 'CNY')");

    sql("update account set balance = 2 where id in ('bad id', 'good')");
    pair.passOneLease();

    pair.assertBothShow("good", "2.00");
    assertThat(pair.a().bean(Database.class).skippedRows().sum()).isOne();
    assertThat(pair.b().bean(Database.class).skippedRows().sum()).isOne();
  }

  private static void sql(String statement) {
    pair.database().sql().execute(statement);
  }
}
