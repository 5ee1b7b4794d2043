package org.balanceservice.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.web.Client.json;
import static org.balanceservice.web.Client.newId;
import static org.balanceservice.web.Client.refused;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.testing.Answer;
import org.junit.jupiter.api.Test;

/** The search for transfers. */
interface SearchContract extends OnALedger {
  @Test
  default void anyFiltersAndPageSizeGiveTheMatchesOnceAndNewestFirst() {
    record Made(String id, List<String> accounts, String reference, String tag, Instant time) {}
    Random random = new Random(1);
    String name = newId();
    List<String> accounts = List.of(open("1000"), open("1000"), open("1000"), open("1000"));
    List<Made> newestFirst = new ArrayList<>();
    for (int round = 0; round < 6; round++) {
      List<Made> asked = new ArrayList<>();
      for (int n = 0; n < 8; n++) {
        List<String> three = new ArrayList<>(accounts);
        Collections.shuffle(three, random);
        asked.add(
            new Made(
                newId(),
                three.subList(0, 3),
                name + random.nextInt(3),
                name + random.nextInt(2),
                null));
      }
      String shape =
          "{'transfer':{'transferId':'%s','legs':[%s,%s],'reference':'%s','metadata':{'tag':'%s'}}}";
      Stream<String> operations =
          asked.stream()
              .map(
                  t ->
                      shape.formatted(
                          t.id,
                          leg(t.accounts.get(0), t.accounts.get(1), "1"),
                          leg(t.accounts.get(1), t.accounts.get(2), "1"),
                          t.reference,
                          t.tag));
      atomically(ledger().instance(round), operations.toArray(String[]::new)).expect(200);
      api().adjust(accounts.get(0), "1", "k" + round).expect(200);
      Instant time = timeOf(asked.get(0).id);
      asked.forEach(t -> newestFirst.add(0, new Made(t.id, t.accounts, t.reference, t.tag, time)));
    }
    Instant from = newestFirst.get(32).time;
    Instant to = newestFirst.get(0).time;
    Map<String, Predicate<Made>> filters =
        Map.of(
            "reference=" + name + 0, t -> t.reference.equals(name + 0),
            "metadata=tag:" + name + 1, t -> t.tag.equals(name + 1),
            "accountId=" + accounts.get(0), t -> t.accounts.contains(accounts.get(0)),
            "from=" + from, t -> !t.time.isBefore(from),
            "to=" + to, t -> t.time.isBefore(to));

    for (Set<String> chosen : Sets.powerSet(new TreeSet<>(filters.keySet()))) {
      if (chosen.stream().anyMatch(filter -> !filter.startsWith("to="))) {
        assertThat(everyPage(String.join("&", chosen) + "&limit=" + random.nextInt(1, 12)))
            .as("%s", chosen)
            .isNotEmpty()
            .isEqualTo(
                newestFirst.stream()
                    .filter(t -> chosen.stream().allMatch(filter -> filters.get(filter).test(t)))
                    .map(Made::id)
                    .toList());
      }
    }
    assertThat(items(get("/transfers?limit=1"), "transfers"))
        .containsExactly(get("/transfers/" + newestFirst.get(0).id).json());
    assertThat(everyPage("from=" + to.plusNanos(1))).isEmpty();
    assertThat(everyPage("from=" + to + "&to=" + to.plusNanos(1))).hasSize(8);
  }

  @Test
  default void pagesMissNothingWhileTransfersAndMetadataArrive() {
    String a = open("100");
    String b = open("0");
    List<String> newestFirst =
        Lists.reverse(Stream.generate(() -> pay(leg(a, b, "1"))).limit(5).toList());
    newestFirst.forEach(
        id -> send("PUT", "/transfers/" + id + "/metadata", "{'k':'%s'}", a).expect(200));

    List<String> found =
        everyPage(
            "limit=2&metadata=k:" + a,
            () -> {
              send("PUT", "/transfers/" + pay(leg(a, b, "1")) + "/metadata", "{'k':'%s'}", a);
              send("PUT", "/transfers/" + newestFirst.get(4) + "/metadata", "{'k':'%s','l':''}", a);
            });

    assertThat(found).isEqualTo(newestFirst);
  }

  @Test
  default void aPageIsBoundedAndTheNextGoesOnWhereItStopped() {
    String a = open("100000");
    String b = open("0");
    String c = open("100000");
    String d = open("0");
    String shape = "{'transfer':{'transferId':'%s','legs':[%s],'reference':'%s'}}";
    String wanted = newId();
    batch(api(), shape.formatted(wanted, leg(a, b, "1"), c)).expect(200);
    for (String body : List.of(leg(a, b, "1"), leg(c, d, "1"))) {
      String reference = body.contains(a) ? a : c;
      Stream<String> many = Stream.generate(() -> shape.formatted(newId(), body, reference));
      batch(api(), many.limit(2_100).toArray(String[]::new)).expect(200);
    }

    String both = "accountId=" + a + "&reference=" + c;
    assertThat(items(get("/transfers?" + both), "transfers")).isEmpty();
    assertThat(everyPage(both)).containsExactly(wanted);
    assertThat(everyPage("limit=1000&accountId=" + b))
        .hasSize(2_101)
        .doesNotHaveDuplicates()
        .endsWith(wanted);

    String[] hundred = Collections.nCopies(100, leg(c, d, "1")).toArray(String[]::new);
    for (int n = 0; n < 21; n++) {
      pay(hundred);
    }
    assertThat(items(get("/transfers?accountId=" + d), "transfers")).hasSize(20);
  }

  @Test
  default void anAccountsTransfersAreFoundAmongItsOtherLines() {
    String a = open("1000");
    String b = open("0");
    Random random = new Random(2);
    List<String> operations = new ArrayList<>();
    List<String> newestFirst = new ArrayList<>();
    for (int n = 0; n < 3_000; n++) {
      // Also the last and the first version of a block.
      if (random.nextInt(150) == 0 || n == 61 || n == 62) {
        newestFirst.add(0, newId());
        operations.add(payment(newestFirst.get(0), a, b, "1"));
      } else {
        operations.add(
            "{'adjustment':{'accountId':'%s','amount':1,'idempotencyKey':'%d'}}".formatted(a, n));
      }
    }
    batch(api(), operations.toArray(String[]::new)).expect(200);

    for (int limit : List.of(1, 3, 1000)) {
      assertThat(everyPage("accountId=" + a + "&limit=" + limit)).isEqualTo(newestFirst);
    }
  }

  @Test
  default void aTransfersReversalsAreFound() {
    String a = open("10");
    String b = open("0");
    String id = newId() + "+1";
    transfer(api(), id, leg(a, b, "5"), leg(a, b, "5")).expect(201);
    reverse(api(), id + "a", id, leg(b, a, "1"), leg(b, a, "1")).expect(201);
    reverse(api(), id + "b", id).expect(201);

    assertThat(everyPage("limit=1&reverses=" + id)).containsExactly(id + "b", id + "a");
    assertThat(everyPage("reverses=" + id + "&accountId=" + a)).containsExactly(id + "b", id + "a");
    assertThat(
            fields(
                items(get("/transfers?accountId=" + a), "transfers")
                    .get(2)
                    .required("legs")
                    .valueStream()
                    .toList(),
                "reversed"))
        .containsExactly("5.00", "5.00");
  }

  @Test
  default void aBadSearchIsRefusedAndOneThatFindsNothingIsEmpty() {
    String a = open("1");
    String id = pay(leg(a, open("0"), "1"));

    for (String query :
        List.of(
            "limit=0",
            "limit=1001",
            "metadata=order",
            "reference=%00",
            "after=" + id,
            "after=period.nothing",
            "after=period." + id + "&accountId=" + a,
            "after=account." + id + "&accountId=nobody",
            "from=2027-01-02T00:00:00Z&to=2027-01-01T00:00:00Z",
            "order=1")) {
      refused(get("/transfers?" + query), Problem.INVALID_PARAMETER);
    }
    refused(get("/transfers?accountId=-1"), Problem.INVALID_ACCOUNT_ID);
    refused(get("/transfers?reverses=-1"), Problem.INVALID_TRANSFER_ID);
    for (String query :
        List.of(
            "accountId=nobody",
            "reference=%27%25",
            "to=0001-01-01T00:00:00Z",
            "from=9999-12-31T23:59:59Z")) {
      assertThat(get("/transfers?" + query).body()).isEqualTo(json("{'transfers':[]}"));
    }
  }

  private Instant timeOf(String id) {
    return Instant.parse(field(get("/transfers/" + id).json(), "time"));
  }

  private List<String> everyPage(String query) {
    return everyPage(query, () -> {});
  }

  private List<String> everyPage(String query, Runnable betweenPages) {
    List<String> ids = new ArrayList<>();
    for (String after = ""; after != null; ) {
      Answer page = get("/transfers?" + query + "&after=" + after);
      ids.addAll(fields(items(page, "transfers"), "transferId"));
      after = page.json().path("next").asString(null);
      betweenPages.run();
    }
    return ids;
  }
}
