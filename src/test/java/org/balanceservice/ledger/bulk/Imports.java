package org.balanceservice.ledger.bulk;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.List;
import java.util.stream.IntStream;
import org.balanceservice.testing.Answer;
import org.balanceservice.testing.Api;
import tools.jackson.databind.JsonNode;

/** What the tests of import and export say and ask over HTTP. */
final class Imports {
  static final String HEADER = "accountId,balance,currency\n";

  private Imports() {}

  static Answer send(Api api, String query, String file) {
    return api.send("POST", "/admin/import" + query, "text/csv", BodyPublishers.ofString(file));
  }

  /** A file that gives one balance to the ids from {@code prefix + 0} on. */
  static String file(String prefix, int rows, String balance) {
    return IntStream.range(0, rows)
        .mapToObj(i -> prefix + i + "," + balance + ",\n")
        .collect(joining("", HEADER, ""));
  }

  /** The numbers created, updated and unchanged. */
  static List<Integer> counts(Answer answer) {
    JsonNode report = answer.expect(200).json();
    return List.of("created", "updated", "unchanged").stream()
        .map(name -> report.required(name).asInt())
        .toList();
  }

  static List<String> faults(Answer answer) {
    assertThat(answer.expect(422).code()).isEqualTo("import_rejected");
    return answer
        .json()
        .required("faults")
        .valueStream()
        .map(fault -> fault.get("line").asInt() + ": " + fault.get("cause").asString())
        .toList();
  }

  /** Follows the whole history back from the account's state to nothing. */
  static void assertHistoryAddsUp(Api api, String id) {
    Answer account = api.get(id).expect(200);
    BigDecimal balance = new BigDecimal(account.balance());
    long version = account.version();
    while (version > 0) {
      String page = "/balance/" + id + "/history?limit=1000&before=" + (version + 1);
      JsonNode changes = api.send("GET", page).expect(200).json().required("changes");
      assertThat(changes).isNotEmpty();
      for (JsonNode change : changes) {
        assertThat(change.get("version").asLong()).isEqualTo(version--);
        assertThat(new BigDecimal(change.get("balance").asString())).isEqualTo(balance);
        balance = balance.subtract(new BigDecimal(change.get("amount").asString()));
      }
    }
    assertThat(balance).isZero();
  }
}
