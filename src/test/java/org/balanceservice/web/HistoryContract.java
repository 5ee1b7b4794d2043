package org.balanceservice.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.web.Client.adjust;
import static org.balanceservice.web.Client.newId;
import static org.balanceservice.web.Client.open;
import static org.balanceservice.web.Client.refused;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.testing.Api;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** An account's history, on whichever database. */
interface HistoryContract {
  Api api();

  @Test
  default void historyListsEveryChangeNewestFirstAlsoAfterDeletion() {
    Instant before = Instant.now().minusSeconds(1);
    String id = open(api(), "100");
    adjust(api(), id, "k", "{'amount':-5,'reference':'order 1'}").expect(200);
    adjust(api(), id, "k", "{'amount':-5,'reference':'order 1'}").expect(200);
    api().adjust(id, "-500", "refused").expect(422);
    api().with("Idempotency-Key", "empty").put(id, "0").expect(200);
    api().delete(id).expect(204);

    List<JsonNode> changes = changes(id, "");
    assertThat(changes)
        .extracting(HistoryContract::line)
        .containsExactly(
            "4 delete 0.00 0.00 CNY - -",
            "3 set -95.00 0.00 CNY - empty",
            "2 adjust -5.00 95.00 CNY order 1 k",
            "1 create 100.00 100.00 CNY - -");
    assertThat(changes)
        .extracting(change -> Instant.parse(change.required("time").asString()))
        .allSatisfy(time -> assertThat(time).isBetween(before, Instant.now().plusSeconds(1)));
  }

  @Test
  default void historyIsPagedByVersionAndHasFiftyChangesByDefault() {
    String id = open(api(), "0");
    Together.send(54, n -> api().adjust(id, "1", "k" + n).expect(200));
    assertThat(versions(id, "")).hasSize(50).startsWith(55L).endsWith(6L);
    assertThat(versions(id, "?before=6")).containsExactly(5L, 4L, 3L, 2L, 1L);
    assertThat(versions(id, "?before=20&limit=2")).containsExactly(19L, 18L);
    assertThat(versions(id, "?limit=1000")).hasSize(55);
    assertThat(versions(id, "?before=1")).isEmpty();
  }

  @Test
  default void anIdThatNeverExistedHasNoHistory() {
    refused(api().history(newId()), Problem.ACCOUNT_NOT_FOUND);
  }

  @Test
  default void aReferenceComesBackAsItWasSent() {
    String id = open(api(), "0");
    for (String reference : List.of("订单 😀 <b>\"it's\"</b> \\ %s; --", "单".repeat(255))) {
      String body =
          JsonMapper.shared().writeValueAsString(Map.of("amount", 1, "reference", reference));
      api()
          .with("Idempotency-Key", newId())
          .send("POST", "/balance/" + id + "/adjustments", body)
          .expect(200);
      assertThat(changes(id, "").get(0).required("reference").asString()).isEqualTo(reference);
    }
  }

  private List<JsonNode> changes(String id, String query) {
    JsonNode page = api().send("GET", "/balance/" + id + "/history" + query).expect(200).json();
    return page.required("changes").valueStream().toList();
  }

  private List<Long> versions(String id, String query) {
    return changes(id, query).stream().map(change -> change.required("version").asLong()).toList();
  }

  private static String line(JsonNode change) {
    return Stream.of(
            "version", "kind", "amount", "balance", "currency", "reference", "idempotencyKey")
        .map(change::required)
        .map(value -> value.isNull() ? "-" : value.asString())
        .collect(Collectors.joining(" "));
  }
}
