package org.balanceservice.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.balanceservice.web.Client.json;
import static org.balanceservice.web.Client.newId;
import static org.balanceservice.web.Client.refused;

import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.balanceservice.ledger.accounts.Waits;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.testing.Answer;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.Dependency;
import org.balanceservice.testing.KafkaBroker;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.Published;
import org.balanceservice.testing.ServiceContext;
import org.balanceservice.testing.Setup;
import org.balanceservice.testing.TestDatabase;
import org.balanceservice.testing.Unchecked;
import org.balanceservice.upgrade.Release.Exchange;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.JdbcTemplate;
import tools.jackson.databind.JsonNode;

/** Today's code opens what the release with storage format 2 stored. */
class Format2IT {
  private static final Release RELEASE = Release.FORMAT_2;

  @Test
  void onH2() {
    opens(RELEASE.onH2(), "h2");
  }

  @Test
  void onPostgresOnceNoReleasedInstanceRenewsItsRow() throws InterruptedException {
    try (TestDatabase database = RELEASE.onPostgres(PostgresServer.shared())) {
      Format1IT.refusesToMigrateDuring(
          database, "update member_report set ticket = nextval('ticket')", 3);
      opens(database, "postgresql");
      // Every beat of the release reads this column, so it can never again hold a lease.
      assertThatThrownBy(() -> database.sql().execute("select deaf from member_report"))
          .isInstanceOf(BadSqlGrammarException.class);
    }
  }

  private static void opens(Dependency database, String engine) {
    List<Exchange> reads = RELEASE.exchanges(engine + "/reads.jsonl");
    List<Exchange> writes = RELEASE.exchanges(engine + "/writes.jsonl");
    assertThat(reads).hasSize(22);
    assertThat(writes).hasSize(24);
    String namespace = newId();
    Published feed = restoreTopic(namespace, engine);
    Setup setup =
        Setup.of(database, KafkaBroker.shared())
            .set("balance.namespace", namespace)
            .set("balance.feed.enabled", true)
            .set("server.address", "127.0.0.1")
            .set("balance.callers.admin", "ops:" + key("ops"))
            .set("balance.callers.adjust", "shop:" + key("shop"));
    try (ServiceContext service = setup.start()) {
      Api ops = service.api().withKey(key("ops"));
      Api shop = service.api().withKey(key("shop"));
      reads.forEach(read -> Format1IT.answersAsReleased(ops, read));

      writes.forEach(write -> isReplayed(service.api().withKey(key(write.caller())), write));
      String parcel = json("{'amount':'30','to':'seller','reference':'parcel %d'}");
      String capture = "/holds/part/capture";
      refused(shop.send("POST", capture, parcel.formatted(2)), Problem.HOLD_ENDED);
      refused(ops.send("POST", capture, parcel.formatted(1)), Problem.HOLD_ENDED);
      refused(shop.send("POST", "/holds/voided/void"), Problem.HOLD_ENDED);
      refused(shop.adjust("buyer", "-3", "long"), Problem.IDEMPOTENCY_KEY_REUSED);
      reads.forEach(read -> Format1IT.answersAsReleased(ops, read));

      Waits.until(() -> ops.send("GET", "/holds/due").body().contains("expired"));
      ops.put("auth0%7C" + "f".repeat(122), "1").expect(201);
      shop.send("POST", "/holds/open/capture", json("{'to':'seller'}")).expect(200);
      assertThat(ops.get("seller").balance()).isEqualTo("134.50");
      JsonNode split = ops.send("GET", "/transfers/split").json();
      JsonNode line = ops.send("GET", "/balance/fees/history?transferId=split").json();
      assertThat(split.required("time")).isEqualTo(line.requiredAt("/changes/0/time"));
      for (String search : List.of("reference=order%201", "accountId=fees", "limit=1000")) {
        assertThat(ops.send("GET", "/transfers?" + search).json().required("transfers"))
            .contains(split);
      }
      ops.send("PATCH", "/balance/fees", json("{'frozen':false}")).expect(200);
      shop.send("PUT", "/transfers/refund", json("{'reverses':'split'}")).expect(201);
      assertThat(ops.get("seller").balance()).isEqualTo("87.00");
      assertThat(ops.send("POST", "/admin/audit").expect(200).json().required("faults")).isEmpty();

      feed.awaitAllOf(new JdbcTemplate(service.bean(DataSource.class)));
      assertThat(KafkaBroker.shared().records(feed.topic()))
          .as("nothing was lost, so nothing is corrected")
          .noneMatch(record -> record.value().contains("correction"));
    }
  }

  /** As the release had created and filled it. */
  private static Published restoreTopic(String namespace, String engine) {
    KafkaBroker kafka = KafkaBroker.shared();
    Published feed = Published.on(kafka, namespace);
    List<JsonNode> records = RELEASE.lines(engine + "/published.jsonl.gz", JsonNode.class);
    assertThat(records).hasSize(2106);
    Map<String, Object> settings = Map.of("bootstrap.servers", kafka.address());
    try (var admin = kafka.admin();
        var producer =
            new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
      Unchecked.run(
          () -> admin.createTopics(List.of(new NewTopic(feed.topic(), 1, (short) 1))).all().get());
      for (JsonNode stored : records) {
        var record =
            new ProducerRecord<>(
                feed.topic(), stored.get("key").asString(), stored.get("payload").asString());
        record.headers().add("deployment", stored.at("/headers/1").asString().getBytes(UTF_8));
        var unused = producer.send(record);
      }
    }
    assertThat(kafka.records(feed.topic())).hasSameSizeAs(records);
    return feed;
  }

  private static void isReplayed(Api api, Exchange write) {
    Answer now = write.repeat(api, write.key());
    String what = "%s %s: %s".formatted(write.method(), write.path(), now.body());
    assertThat(now.status()).as(what).isEqualTo(write.status());
    assertThat(now.header("Idempotent-Replayed")).as(what).isEqualTo("true");
    if (write.status() != 204) {
      assertThat(Format1IT.covers(now.json(), write.answer())).as(what).isTrue();
    }
  }

  private static String key(String caller) {
    return caller + "-key-that-only-this-fixture-uses";
  }
}
