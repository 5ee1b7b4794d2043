package org.balanceservice.ledger.accounts;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.balanceservice.testing.Answer;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.ServiceContext;
import org.balanceservice.testing.Setup;
import org.balanceservice.testing.Unchecked;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Filling the caches on purpose, and emptying them. */
class WarmUpIT extends OnAPair {
  @Test
  void warmUpOfListedIdsShowsItsProgressOnTheOtherInstance() {
    insert("listed", 250);
    String ids =
        IntStream.rangeClosed(1, 250)
            .mapToObj(i -> "\"listed-" + i + "\"")
            .collect(Collectors.joining(","));
    WatchedLoads.Hold load = pair.a().bean(WatchedLoads.class).holdNext();

    String job = warmUp("{\"ids\":[" + ids + "]}").expect(202).header("Location");
    assertThat(awaitState(job, "running").required("done").asInt()).isZero();
    load.release();

    assertThat(awaitState(job, "done").required("done").asInt()).isEqualTo(250);
    assertThat(a.get("listed-250").tier()).isEqualTo("near");
    pair.awaitInRedis("listed-250");
    assertThat(b.get("listed-250").tier()).isEqualTo("redis");
  }

  @Test
  void warmUpOfRecentAccountsTakesTheLastChangedOnceEach() {
    for (String id : new String[] {"old", "newer", "newest", "newest", "newest"}) {
      a.put(id, "1.00");
    }

    String job = warmUp("{\"recent\":2}").expect(202).header("Location");

    assertThat(awaitState(job, "done").required("total").asInt()).isEqualTo(2);
    assertThat(a.get("newest").tier()).isEqualTo("near");
    assertThat(a.get("newer").tier()).isEqualTo("near");
    assertThat(a.get("old").tier()).isEqualTo("database");
  }

  @Test
  void warmUpCountsTheIdsThatHaveNoAccountAndNamesTheFirstHundred() {
    a.put("present", "1.00").expect(201);
    a.put("deleted", "0").expect(201);
    a.delete("deleted").expect(204);
    String absent =
        IntStream.range(0, 150)
            .mapToObj(i -> ",\"absent-" + i + "\"")
            .collect(Collectors.joining());

    String job = warmUp("{\"ids\":[\"present\",\"deleted\"" + absent + "]}").header("Location");

    JsonNode progress = awaitState(job, "done");
    assertThat(progress.required("done").asInt()).isEqualTo(152);
    assertThat(progress.required("missing").asInt()).isEqualTo(151);
    assertThat(progress.required("missingIds").values())
        .map(JsonNode::asString)
        .hasSize(100)
        .startsWith("deleted", "absent-0");
  }

  @Test
  void warmUpRenewsAnEntryThatIsAboutToExpire() {
    Setup setup = Setup.of(pair.database(), pair.redis()).set("balance.cache.ttl", "10s");
    try (ServiceContext instance = setup.set("balance.lease", Pair.LEASE).start()) {
      instance.awaitHealthy();
      Api api = instance.api();
      api.put("aging", "1.00").expect(201);
      api.get("aging").expect(200);
      pair.awaitInRedis("aging");
      String key = pair.database().redisKey("aging");
      long expiry = pair.redis().commands().pexpiretime(key);
      // It lives 8 to 12 s, and is renewed with under 6 s left.
      Unchecked.sleep(Duration.ofMillis(6200));

      var job = api.send("POST", "/admin/warm-up", "{\"ids\":[\"aging\"]}").expect(202);
      awaitState(job.header("Location"), "done");

      Waits.until(() -> pair.redis().commands().pexpiretime(key) > expiry + 2000);
    }
  }

  @Test
  void warmUpFillsRedisFromAnEntryThatOnlyTheNearCacheHas() {
    a.put("near-only", "1.00").expect(201);
    a.get("near-only").expect(200);
    pair.awaitInRedis("near-only");
    pair.redis().commands().del(pair.database().redisKey("near-only"));

    awaitState(warmUp("{\"ids\":[\"near-only\"]}").header("Location"), "done");

    assertThat(pair.awaitInRedis("near-only")).contains("1.00");
  }

  @Test
  void warmUpWhoseInstanceHasGoneSilentIsFailed() {
    UUID job = UUID.randomUUID();
    pair.database()
        .sql()
        .update(
            "insert into warm_up values (?, 'running', 9, 1, now() - interval '31 seconds')",
            job.toString());

    assertThat(awaitState("/admin/warm-up/" + job, "failed").required("done").asInt()).isOne();
  }

  @Test
  void warmUpsPastTheLimitAreRefusedUntilOthersEnd() {
    a.put("queued", "1.00").expect(201);
    String request = "{\"ids\":[\"queued\"]}";
    WatchedLoads.Hold load = pair.a().bean(WatchedLoads.class).holdNext();

    var answers = Waits.atOnce(12, i -> warmUp(request));
    load.release();

    assertThat(answers).extracting(Answer::status).containsOnly(202, 503);
    answers.stream()
        .filter(answer -> answer.status() == 202)
        .forEach(answer -> awaitState(answer.header("Location"), "done"));
    Waits.until(() -> warmUp("{\"recent\":1000000}").status() == 202);
    Waits.until(() -> warmUp(request).status() == 202);
  }

  @Test
  void flushMakesBothInstancesLoadAgainAndRebuildTheirGates() {
    a.put("flushed", "1.00").expect(201);
    pair.assertBothShow("flushed", "1.00");
    pair.awaitInRedis("flushed");
    long builds = b.count("/gate/builds");
    pair.database()
        .sql()
        .execute(
            """
            set balance.own_write = 'on';
            update account set balance = 2 where id = 'flushed';
            insert into account values ('smuggled', 3, 'CNY')
            """);
    pair.assertBothShow("flushed", "1.00");

    a.send("POST", "/admin/cache/flush").expect(204);

    pair.assertBothShow("flushed", "2.00");
    pair.assertBothShow("smuggled", "3.00");
    Waits.until(() -> b.count("/gate/builds") > builds);
    pair.awaitHealthy();
  }

  @Test
  void joiningInstanceKeepsItsOwnLeaseAndWarmsItselfFromRedis() {
    a.put("known", "1.00").expect(201);
    pair.assertBothShow("known", "1.00");
    String key = pair.database().redisKey("known");
    String cached = pair.awaitInRedis("known");

    Setup setup = Setup.of(pair.database(), pair.redis()).set("balance.lease", "9s");
    try (ServiceContext joiner = setup.start()) {
      joiner.awaitHealthy();
      Waits.until(() -> joiner.api().count("/near/entries") > 0);

      assertThat(joiner.api().get("known").tier()).isEqualTo("near");
      assertThat(joiner.api().count("/lease/lengthMillis")).isEqualTo(9000);
      assertThat(pair.database().redisKey("known")).isEqualTo(key);
      assertThat(pair.redis().commands().get(key)).as("not loaded again").isEqualTo(cached);
    }
  }

  private static void insert(String prefix, int count) {
    pair.database()
        .sql()
        .update(
            "insert into account select ? || '-' || n, 1, 'CNY' from generate_series(1, ?) n",
            prefix,
            count);
    pair.passOneLease();
  }

  private static Answer warmUp(String request) {
    return a.send("POST", "/admin/warm-up", request);
  }

  private static JsonNode awaitState(String job, String state) {
    return Waits.patiently()
        .until(
            () -> b.send("GET", job).expect(200).json(),
            progress -> progress.required("state").asString().equals(state));
  }
}
