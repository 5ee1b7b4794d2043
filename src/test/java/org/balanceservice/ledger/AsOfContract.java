package org.balanceservice.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.web.Client.newId;
import static org.balanceservice.web.Client.refused;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.balanceservice.ledger.accounts.Waits;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.testing.Answer;
import org.junit.jupiter.api.Test;

/** Totals and the export as of a time. */
interface AsOfContract extends OnALedger {
  @Test
  default void atEveryMomentTheyAgreeWithEachAccountsStatement() {
    String tenant = newId() + ":";
    List<String> ids = List.of(tenant + "a", tenant + "b", tenant + "c");
    List<Instant> moments = new ArrayList<>();
    api().put(ids.get(0), "100").expect(201);
    api().put(ids.get(1), "0").expect(201);
    api().put(tenant.replace(':', '='), "7").expect(201);
    pay(draw(hold(ids.get(0), "30"), ids.get(1), "10"));
    api().put(ids.get(2), "0").expect(201);
    api().delete(ids.get(2)).expect(204);
    send("PUT", "/balance/" + ids.get(2), "{'balance':5,'currency':'JPY'}").expect(201);
    api().adjust(ids.get(1), "-10", "k").expect(200);
    api().delete(ids.get(1)).expect(204);
    for (String id : ids) {
      for (String time : fields(changes(id, ""), "time")) {
        moments.addAll(List.of(Instant.parse(time), Instant.parse(time).minusNanos(1)));
      }
    }

    for (Instant asOf : moments) {
      Map<String, List<BigDecimal>> sums = new TreeMap<>();
      List<String> rows = new ArrayList<>();
      for (String id : ids) {
        Answer account = get("/balance/" + id + "?asOf=" + asOf);
        if (account.status() == 200) {
          String statement = get("/balance/" + id + "/statement?to=" + asOf.plusNanos(1)).body();
          List<String> closing =
              Splitter.on(',').splitToList(Iterables.getLast(statement.lines().toList()));
          rows.add(String.join(",", id, closing.get(4), closing.get(5)));
          sums.merge(
              closing.get(5),
              List.of(
                  BigDecimal.ONE, new BigDecimal(closing.get(4)), new BigDecimal(closing.get(6))),
              (a, b) -> Streams.zip(a.stream(), b.stream(), BigDecimal::add).toList());
        }
      }

      assertThat(totals("prefix=" + tenant + "&asOf=" + asOf))
          .as("at %s", asOf)
          .isEqualTo(Maps.transformValues(sums, sum -> Joiner.on(' ').join(sum)));
      assertThat(exported(tenant, "?asOf=" + asOf)).as("at %s", asOf).isEqualTo(rows);
    }
    assertThat(totals("prefix=" + tenant))
        .isEqualTo(Map.of("CNY", "1 90.00 20.00", "JPY", "1 5 0"));
  }

  @Test
  default void underTransfersTheyShowNoHalfAndNeverChange() {
    String tenant = newId();
    IntStream.range(0, 3).forEach(n -> api().put(tenant + n, "1000").expect(201));
    Map<Instant, List<String>> seen = new ConcurrentHashMap<>();
    AtomicBoolean done = new AtomicBoolean();

    Waits.atOnce(
        4,
        n -> {
          while (n < 3 && !done.get()) {
            transfer(ledger().instance(n), newId(), leg(tenant + n, tenant + (n + 1) % 3, "0.01"))
                .expect(201);
          }
          try {
            for (int round = 0; n == 3 && round < 8; round++) {
              Instant asOf = Instant.now().plusMillis(5);
              seen.put(asOf, exported(tenant, "?asOf=" + asOf));
              assertThat(totals("prefix=" + tenant + "&asOf=" + asOf))
                  .containsEntry("CNY", "3 3000.00 0.00");
            }
            return n;
          } finally {
            done.set(true);
          }
        });

    assertThat(seen).hasSize(8);
    seen.forEach((asOf, rows) -> assertThat(exported(tenant, "?asOf=" + asOf)).isEqualTo(rows));
  }

  @Test
  default void aTimeInTheFutureOrAPrefixOfNoIdIsRefused() {
    for (String report : List.of("/admin/totals", "/admin/export")) {
      refused(get(report + "?asOf=" + Instant.now().plusSeconds(60)), Problem.INVALID_PARAMETER);
      refused(get(report + "?asOf=2027-01-31"), Problem.INVALID_PARAMETER);
    }
    refused(get("/admin/totals?prefix=a%25"), Problem.INVALID_PARAMETER);
    assertThat(totals("asOf=2000-01-01T00:00:00Z")).isEmpty();
  }

  private Map<String, String> totals(String query) {
    Map<String, String> totals = new TreeMap<>();
    get("/admin/totals?" + query)
        .expect(200)
        .json()
        .required("totals")
        .forEachEntry(
            (code, total) -> totals.put(code, field(total, "accounts", "balance", "held")));
    return totals;
  }

  /** The id, balance and currency of the tenant's accounts. */
  private List<String> exported(String tenant, String query) {
    return get("/admin/export" + query)
        .expect(200)
        .body()
        .lines()
        .map(row -> row.replace("'", ""))
        .filter(row -> row.startsWith(tenant))
        .map(row -> String.join(",", Splitter.on(',').splitToList(row).subList(0, 3)))
        .toList();
  }
}
