package org.balanceservice.db;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.web.Client.json;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.balanceservice.ledger.accounts.Waits;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.ServiceContext;
import org.balanceservice.testing.Setup;
import org.balanceservice.testing.TestDatabase;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Batches grow a table faster than PostgreSQL looks at it again. */
class GrowingTablesIT {
  private static final int SIZE = 3_000;

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aBatchReadsAFewIndexEntriesForEachOperationWhateverThePlannerKnows(boolean analyzed) {
    try (TestDatabase database = PostgresServer.shared().newDatabase()) {
      try (ServiceContext service = Setup.of(database).set("balance.lease", "10s").start()) {
        Api api = service.api();
        api.put("meter", "0").expect(201);
        database.sql().execute("alter table account set (autovacuum_enabled = off)");
        database.sql().execute("alter table account_history set (autovacuum_enabled = off)");
        if (analyzed) {
          database.sql().execute("analyze");
        }
        // The driver and the server each take five runs of a statement before they keep its plan.
        for (int round = 0; round < 12; round++) {
          openFundAndPay(api, "small" + round + "-", 2);
        }

        openFundAndPay(api, "large", SIZE);

        assertThat(api.get("meter").balance()).isEqualTo("0.00");
      }

      // A backend reports what it has read as it ends.
      Waits.until(
          () ->
              database.number(
                      "select count(*) from pg_stat_activity where datname = current_database() and application_name like 'balance-%'")
                  == 0);
      assertThat(database.number("select sum(idx_tup_read) from pg_stat_user_indexes"))
          .isBetween((long) SIZE, 100L * SIZE);
      assertThat(
              database.number(
                  "select idx_scan from pg_stat_user_indexes where indexrelname = 'account_history_pkey'"))
          .as("repeats look their lines up, and don't scan all of history")
          .isGreaterThan(SIZE);
    }
  }

  private static void openFundAndPay(Api api, String prefix, int count) {
    String pay = "{'transfer':{'transferId':'#','legs':[{'from':'meter','to':'#','amount':1}]}}";
    for (String operation :
        List.of(
            "{'open':{'accountId':'#'}}",
            "{'adjustment':{'accountId':'meter','amount':1,'idempotencyKey':'#'}}",
            pay,
            pay)) {
      String all =
          IntStream.range(0, count)
              .mapToObj(n -> operation.replace("#", prefix + n))
              .collect(Collectors.joining(","));
      assertThat(
              api.send("POST", "/batch", json("{'operations':[" + all + "]}")).expect(200).body())
          .doesNotContain("code");
    }
  }
}
