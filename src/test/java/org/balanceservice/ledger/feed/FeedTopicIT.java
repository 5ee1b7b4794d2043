package org.balanceservice.ledger.feed;

import static org.apache.kafka.common.IsolationLevel.READ_UNCOMMITTED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.platform.Tour.patiently;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.ConfigResource;
import org.balanceservice.faults.Backlog;
import org.balanceservice.testing.KafkaBroker;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.Published;
import org.balanceservice.testing.ServiceContext;
import org.balanceservice.testing.Setup;
import org.balanceservice.testing.TestDatabase;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

/** The topic is compacted, replaced, or found with records in it. */
class FeedTopicIT {
  private static final KafkaBroker kafka = KafkaBroker.shared();

  @AutoClose private final TestDatabase database = PostgresServer.shared().newDatabase();
  private final String namespace = UUID.randomUUID().toString();
  private final Published feed = Published.on(kafka, namespace);
  private final Setup quiet = Setup.of(database, kafka).set("balance.namespace", namespace);
  private final Setup publishing = quiet.set("balance.feed.enabled", true);

  @Test
  void compactionLeavesEachAccountsStateAndABackupFromBeforeItIsStillCorrected() throws Exception {
    var backlog = new Backlog("many");
    publishing.start().close();
    backlog.open(database.dataSource());
    try (TestDatabase backup = PostgresServer.shared().copyOf(database)) {
      backlog.add(database.dataSource());
      try (ServiceContext service = publishing.start()) {
        feed.awaitAllOf(database);
        assertThat(settings().get("cleanup.policy").value()).isEqualTo("compact");
        assertThat(Long.parseLong(settings().get("min.compaction.lag.ms").value()))
            .isEqualTo(Duration.ofDays(7).toMillis());

        letAWeekPass();
        patiently()
            .until(
                () -> {
                  // Kafka compacts a segment only once a record has begun the next.
                  service.api().put("busy", "1.00");
                  return feed.balances("many999").size() == 1;
                });
        assertThat(lastBalances(backlog)).containsOnly("2.00");
      }

      backup.sql().update("update account set balance = 7");
      try (ServiceContext unused = publishing.with(backup).start()) {
        patiently().untilAsserted(() -> assertThat(lastBalances(backlog)).containsOnly("7.00"));
      }
    }
  }

  @Test
  void aTopicThatIsMadeAnewGetsAllOfHistory() throws Exception {
    try (ServiceContext service = publishing.start();
        var admin = kafka.admin()) {
      service.api().put("a", "1.00").expect(201);
      feed.awaitAllOf(database);

      admin.deleteTopics(List.of(feed.topic())).all().get();

      patiently().ignoreExceptions().until(() -> settings() != null);
      feed.awaitAllOf(database);
    }
  }

  /** As when history was being published again, and a restore has put the place back at its end. */
  @Test
  void aStrayRepeatDoesNotStayTheLastRecordAndJunkStopsNothing() {
    try (ServiceContext service = publishing.start()) {
      service.api().put("a", "1.00").expect(201);
      service.api().put("a", "2.00").expect(200);
      feed.awaitAllOf(database);
    }
    kafka.send(feed.topic(), "a", feed.records("a").get(0).toString());
    for (String junk : Arrays.asList(null, "", "hello", "[]", "{\"accountId\":{},\"version\":1}")) {
      kafka.send(feed.topic(), "junk", junk);
    }

    try (ServiceContext unused = publishing.start()) {
      patiently().untilAsserted(() -> assertThat(feed.balances("a")).endsWith("2.00"));
    }
  }

  @Test
  void aSecondDeploymentInTheSameNamespaceDoesNotPublish() {
    try (ServiceContext first = publishing.start();
        TestDatabase another = PostgresServer.shared().newDatabase()) {
      first.api().put("a", "1.00").expect(201);
      feed.awaitAllOf(database);

      try (ServiceContext second = publishing.with(another).start()) {
        var log = new ListAppender<ILoggingEvent>();
        log.list = new CopyOnWriteArrayList<>();
        log.start();
        ((Logger) LoggerFactory.getLogger(Feed.class)).addAppender(log);
        second.api().put("a", "500.00").expect(201);
        patiently().until(() -> second.bean(Feed.class).lagSeconds() > 0);
        first.api().put("a", "2.00").expect(200);

        feed.awaitAllOf(database);
        assertThat(feed.balances("a")).containsExactly("1.00", "2.00");
        patiently().until(() -> log.list.toString().contains("balance.namespace"));
        log.stop();
      }
    }
  }

  /** That release paged by position, could repeat a line last, and corrected nothing. */
  @Test
  void aTopicAndAPlaceInMidBacklogFromAnEarlierReleaseAreBroughtUpToDate() throws Exception {
    try (var admin = kafka.admin()) {
      admin.createTopics(List.of(new NewTopic(feed.topic(), 3, (short) 1))).all().get();
    }
    try (ServiceContext service = quiet.start()) {
      for (String balance : List.of("1.00", "2.00", "3.00")) {
        List.of("a", "expired", "z").forEach(id -> service.api().put(id, balance));
      }
      var newestFirst = service.api().history("a").json().get("changes");
      for (int line : List.of(2, 1, 0, 1)) {
        String json = newestFirst.get(line).toString();
        kafka.send(feed.topic(), "a", "{\"accountId\":\"a\"," + json.substring(1));
      }
      kafka.send(
          feed.topic(),
          "lost",
          "{\"accountId\":\"lost\"," + newestFirst.get(2).toString().substring(1));
    }
    database
        .sql()
        .update(
            """
            insert into log_reader (name, place)
            select 'feed', concat_ws(' ', min(log_position), max(log_position) + 2,
              max(log_position), 3, 'expired')
            from account_history where account_id = 'expired'""");

    try (ServiceContext unused = publishing.start()) {
      feed.awaitAllOf(database);
      assertThat(feed.consumers(READ_UNCOMMITTED).undone).hasSize(1);
      assertThat(feed.versions()).isEqualTo(Map.of("a", 3L, "expired", 3L, "z", 3L));
    }
  }

  private List<String> lastBalances(Backlog backlog) {
    var last = feed.consumers(READ_UNCOMMITTED).lastRecords;
    return backlog.accounts().stream().map(id -> last.get(id).get("balance").asString()).toList();
  }

  private void letAWeekPass() {
    kafka.configure(feed.topic(), "min.compaction.lag.ms", 0);
    kafka.configure(feed.topic(), "min.cleanable.dirty.ratio", 0.01);
    kafka.configure(feed.topic(), "segment.ms", 500);
  }

  private Config settings() throws Exception {
    var topic = new ConfigResource(ConfigResource.Type.TOPIC, feed.topic());
    try (var admin = kafka.admin()) {
      return admin.describeConfigs(List.of(topic)).all().get().get(topic);
    }
  }
}
