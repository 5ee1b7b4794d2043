package org.balanceservice.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.web.Client.newId;
import static org.balanceservice.web.Client.refused;

import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.balanceservice.ledger.accounts.Waits;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.testing.Answer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.json.JsonMapper;

/** Ids and references as other systems make them. */
interface IdContract extends OnALedger {
  static List<String> ordinaryIds() {
    return List.of(
        "auth0|64f1c2aa90",
        "pat+shop@example.com",
        "_V1StGXR8_Z5jdHi6B-my",
        "-1StGXR8_Z5jdHi6B-myT",
        "0x" + "9f".repeat(32),
        "+4915112345678",
        "dXNlcg==",
        "~pat",
        "W".repeat(127) + "|");
  }

  @ParameterizedTest
  @MethodSource("ordinaryIds")
  default void anOrdinaryIdNamesAnAccountATransferAndAHold(String id) {
    String escaped = URLEncoder.encode(id, UTF_8);
    String shop = open("0");
    Answer opened = api().put(escaped, "10").expect(201);
    Answer paid = transfer(api(), escaped, leg(id, shop, "1")).expect(201);
    Answer held = hold(api(), escaped, id, "2").expect(201);

    for (Answer created : List.of(opened, paid, held)) {
      assertThat(get(created.header("Location")).expect(200).body()).contains('"' + id + '"');
    }
    assertThat(fields(items(get("/balance/" + escaped + "/holds"), "holds"), "holdId"))
        .containsExactly(id);
    capture(escaped, "{'to':'%s'}", shop).expect(200);
    assertThat(state(escaped)).isEqualTo("7.00 held 0.00 v4");
    assertThat(changes(escaped, "")).hasSize(4);
    for (String inQuery : List.of(escaped, id.replace("|", "%7C"))) {
      assertThat(fields(items(other().batch(inQuery, shop), "balances"), "accountId"))
          .containsExactly(id, shop);
    }
  }

  @Test
  default void aPlusNeedsNoEscapeInTheCursorOfOpenHolds() {
    String account = open("10");
    for (String suffix : List.of("+a", "+b")) {
      hold(api(), account + suffix, account, "1").expect(201);
    }
    Answer rest = get("/balance/%s/holds?after=%s+a".formatted(account, account));
    assertThat(fields(items(rest, "holds"), "holdId")).containsExactly(account + "+b");
  }

  @Test
  default void aWarmUpReportsAHundredMissingIdsOfFullLength() {
    List<String> ids = IntStream.range(100, 200).mapToObj(n -> "m".repeat(125) + n).toList();
    String body = JsonMapper.shared().writeValueAsString(Map.of("ids", ids));
    String job = api().send("POST", "/admin/warm-up", body).expect(202).header("Location");

    Waits.until(() -> field(get(job).json(), "state").matches("done|failed"));
    assertThat(field(get(job).json(), "state")).isEqualTo("done");
    assertThat(items(get(job), "missingIds")).hasSize(100);
  }

  @Test
  default void aReferenceHas255CodePointsWithTabsAndLineBreaks() {
    String account = open("10");
    for (String reference : List.of("😀".repeat(255), "first line\r\n\tsecond line\n")) {
      String id = newId();
      String body = newHold(account, reference);
      Answer placed = api().send("PUT", "/holds/" + id, body).expect(201);

      assertReplays(other().send("PUT", "/holds/" + id, body), placed);
      assertThat(field(get("/holds/" + id).json(), "reference")).isEqualTo(reference);
      assertThat(field(changes(account, "").get(0), "reference")).isEqualTo(reference);
    }
    Answer tooLong = api().send("PUT", "/holds/" + newId(), newHold(account, "😀".repeat(256)));
    refused(tooLong, Problem.INVALID_BODY);
  }

  private static String newHold(String account, String reference) {
    return JsonMapper.shared()
        .writeValueAsString(Map.of("accountId", account, "amount", 1, "reference", reference));
  }
}
