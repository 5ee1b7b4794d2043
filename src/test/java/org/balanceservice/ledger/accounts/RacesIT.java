package org.balanceservice.ledger.accounts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.OptionalLong;
import org.balanceservice.cache.ReadPath;
import org.balanceservice.cache.SharedCache;
import org.balanceservice.testing.Answer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The interleavings that make plain cache-aside stale, or lose an update, each forced to occur. */
class RacesIT extends OnAPair {
  /** It would delete a stale value from Redis before a test has seen what reads make of it. */
  @BeforeAll
  static void stopTheSweeper() {
    pair.database().takeTheTurnOf("sweeper");
  }

  @Test
  void fillThatLandsAfterAWriteIsNeverServed() {
    a.put("late", "1.00").expect(201);
    WatchedLoads.Hold fill = holdNextLoadOnA();
    var slowRead = Waits.inBackground(() -> a.get("late"));
    fill.awaitReached();

    b.put("late", "2.00").expect(200);
    fill.release();

    assertThat(slowRead.join().balance()).isEqualTo("1.00");
    assertThat(pair.awaitInRedis("late")).contains("\"1.00\"");
    assertThat(b.get("late").balance()).isEqualTo("2.00");
    assertThat(a.get("late").balance()).isEqualTo("2.00");
  }

  @Test
  void readThatJoinsALoadFromBeforeAWriteGetsTheNewBalance() throws Exception {
    a.put("joined", "1.00").expect(201);
    WatchedLoads.Hold load = holdNextLoadOnA();
    var leader = Waits.inBackground(() -> a.get("joined"));
    load.awaitReached();
    b.put("joined", "2.00").expect(200);

    var follower = pair.a().bean(ReadPath.class).read(List.of("joined"), OptionalLong.empty());
    // Redis answers in order, so by now the follower has missed there and joined the load.
    pair.a().bean(SharedCache.class).get(0, List.of("joined")).join();
    assertThat(follower).isNotDone();
    load.release();

    assertThat(leader.join().balance()).isEqualTo("1.00");
    assertThat(follower.join().get(0).value().body()).asString(UTF_8).contains("\"2.00\"");
  }

  @Test
  void unknownIdIsFoundEverywhereAsSoonAsItIsCreated() {
    for (int i = 0; i < 20; i++) {
      String id = "new-" + i;
      assertThat(b.get(id).expect(404).tier()).isEqualTo("bloom");
      a.put(id, "0").expect(201);
      pair.assertBothShow(id, "0.00");

      a.delete(id).expect(204);
      pair.apis().forEach(api -> api.get(id).expect(404));
      b.put(id, "3.00").expect(201);
      pair.assertBothShow(id, "3.00");
    }
  }

  @Test
  void fiftyCopiesOfADebitOnTwoInstancesDebitOnceAndGetOneAnswer() {
    a.put("copies", "100.00").expect(201);

    List<Answer> answers =
        Waits.atOnce(50, i -> pair.apis().get(i % 2).adjust("copies", "-1", "once").expect(200));

    assertThat(answers).extracting(Answer::body).containsOnly(a.get("copies").body());
    assertThat(answers).filteredOn(each -> each.header("Idempotent-Replayed") == null).hasSize(1);
    pair.assertBothShow("copies", "99.00");
  }

  @Test
  void concurrentDebitsOnTwoInstancesLoseNoUpdateAndNeverOverdraw() {
    a.put("contested", "60.00").expect(201);

    List<Answer> answers =
        Waits.atOnce(100, i -> pair.apis().get(i % 2).adjust("contested", "-1", "key-" + i));

    assertThat(answers).filteredOn(answer -> answer.status() == 200).hasSize(60);
    assertThat(answers).filteredOn(answer -> answer.status() == 422).hasSize(40);
    pair.assertBothShow("contested", "0.00");
  }

  @Test
  void ofConcurrentCreationsOnTwoInstancesOneWinsEachAccount() {
    List<Answer> answers =
        Waits.atOnce(
            60, i -> pair.apis().get(i % 2).with("If-None-Match", "*").put("twin-" + i / 6, "1"));

    assertThat(answers).filteredOn(answer -> answer.status() == 201).hasSize(10);
    assertThat(answers).filteredOn(answer -> answer.status() == 412).hasSize(50);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "update account set balance = 9 where id like 'held-%'",
        "insert into account select 'held-' || n, 9, 'CNY' from generate_series(41, 80) n"
      })
  void accountsThatAnOpenTransactionHoldsAreBusyAndOthersAreNot(String statement)
      throws SQLException {
    int first = statement.startsWith("update") ? 1 : 41;
    a.put("free", "0");
    Waits.atOnce(40, i -> a.put("held-" + (1 + i), "1.00"));
    try (Connection operator = pair.database().connect()) {
      operator.setAutoCommit(false);
      operator.createStatement().execute(statement);

      var held = Waits.inBackground(() -> Waits.atOnce(40, i -> a.put("held-" + (first + i), "2")));
      int others = 0;
      while (!held.isDone()) {
        a.put("free", String.valueOf(others++)).expect(200);
      }

      assertThat(held.join()).extracting(Answer::code).containsOnly("account_busy");
      assertThat(others).as("writes that overtook the held ones").isGreaterThan(3);
      pair.assertBothShow("held-1", "1.00");
      operator.commit();
    }
    assertThat(a.adjust("held-" + first, "1", "after").expect(200).balance()).isEqualTo("10.00");
  }

  private static WatchedLoads.Hold holdNextLoadOnA() {
    return pair.a().bean(WatchedLoads.class).holdNext();
  }
}
