package org.balanceservice.upgrade;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.balanceservice.testing.Answer;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.Dependency;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.ServiceContext;
import org.balanceservice.testing.Setup;
import org.balanceservice.testing.TestDatabase;
import org.balanceservice.upgrade.Release.Exchange;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;
import tools.jackson.databind.JsonNode;

/** Today's code opens what the release with storage format 1 stored. */
class Format1IT {
  @Test
  void onH2() {
    opens(Release.FORMAT_1.onH2(), "h2");
  }

  @Test
  void onPostgresOnceNoReleasedInstanceRenewsItsRow() throws InterruptedException {
    try (TestDatabase database = Release.FORMAT_1.onPostgres(PostgresServer.shared())) {
      refusesToMigrateDuring(database, "update member set ticket = nextval('ticket')", 2);

      opens(database, "postgresql");

      // Every beat of the release reads this table, so it can never again hold a lease.
      assertThat(database.number("select count(to_regclass('change_log'))")).isZero();
    }
  }

  /** Runs the statement again and again, as a released instance does to renew its lease. */
  static void refusesToMigrateDuring(TestDatabase database, String beat, int lastMigration)
      throws InterruptedException {
    var heartbeat = Executors.newSingleThreadScheduledExecutor();
    JdbcTemplate released = database.sql();
    var beats =
        heartbeat.scheduleWithFixedDelay(
            () -> released.update(beat), 0, 100, TimeUnit.MILLISECONDS);
    try {
      assertThatThrownBy(() -> Setup.of(database).start().close())
          .hasStackTraceContaining("still running");
      assertThat(beats.isDone()).as("a beat of the release failed").isFalse();
      assertThat(database.number("select max(version::int) from flyway_schema_history"))
          .isEqualTo(lastMigration);
    } finally {
      heartbeat.shutdown();
    }
    assertThat(heartbeat.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
  }

  private static void opens(Dependency database, String engine) {
    List<Exchange> reads = Release.FORMAT_1.exchanges(engine + "/reads.jsonl");
    List<Exchange> writes = Release.FORMAT_1.exchanges(engine + "/keyed-writes.jsonl");
    assertThat(reads).hasSizeGreaterThanOrEqualTo(28);
    assertThat(writes).hasSize(18);
    try (ServiceContext service = Setup.of(database).start()) {
      Api api = service.api();
      reads.forEach(read -> answersAsReleased(api, read));
      writes.forEach(write -> isReplayed(api, write, writes));
      for (String key : List.of("live live-debit", "expired expired-debit", "quoted q1")) {
        String[] words = key.split(" ", 2);
        assertThat(api.adjust(words[0], "-0.01", words[1]).expect(422).code())
            .isEqualTo("idempotency_key_reused");
      }
      reads.forEach(read -> answersAsReleased(api, read));

      assertThat(api.put("gone", "1").expect(201).version()).as("after a tombstone").isEqualTo(3);
      assertThat(api.adjust("unidad", "0.0001", "new").expect(200).balance()).isEqualTo("0.0002");
      String legs = "{\"legs\":[{\"from\":\"twice\",\"to\":\"live\",\"amount\":\"80\"}]}";
      api.send("PUT", "/transfers/first", legs).expect(201);
      assertThat(api.get("live").balance()).isEqualTo("130.00");
      assertThat(api.send("POST", "/admin/audit").expect(200).json().required("faults")).isEmpty();
    }
  }

  static void answersAsReleased(Api api, Exchange read) {
    Answer now = api.send("GET", read.path()).expect(read.status());
    assertThat(covers(now.json(), read.answer()))
        .as("%s was %s and is %s", read.path(), read.answer(), now.body())
        .isTrue();
  }

  /** Where the release paid a request twice, either of its answers will do. */
  private static void isReplayed(Api api, Exchange write, List<Exchange> all) {
    for (String key : List.of(write.key(), write.otherSpelling())) {
      Answer now = write.repeat(api, key);
      String what = "%s under %s: %s".formatted(write.path(), key, now.body());
      assertThat(now.status()).as(what).isEqualTo(write.status());
      assertThat(now.header("Idempotent-Replayed")).as(what).isEqualTo("true");
      if (write.status() != 204) {
        assertThat(all)
            .as(what)
            .filteredOn(write::isSameRequestAs)
            .anyMatch(first -> covers(now.json(), first.answer()));
      }
    }
  }

  /** Whether the answer has all that the released one had. Objects may have gained fields. */
  static boolean covers(JsonNode now, JsonNode released) {
    if (released.isObject()) {
      return released.propertyStream().allMatch(f -> covers(now.path(f.getKey()), f.getValue()));
    } else if (released.isArray()) {
      boolean same = now.size() == released.size();
      for (int i = 0; same && i < released.size(); i++) {
        same = covers(now.path(i), released.get(i));
      }
      return same;
    }
    return released.equals(now);
  }
}
