package org.balanceservice.ledger.accounts;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.IntStream;
import org.balanceservice.cache.ReadCounts;
import org.balanceservice.testing.Answer;
import org.junit.jupiter.api.Test;

/** Each tier does its part, as the database's loads and Redis's contents show. */
class ReadPathIT extends OnAPair {
  @Test
  void missLoadsOnceAndThenEachCacheAnswers() {
    a.put("tiers", "10.00").expect(201);
    long loads = pair.loads();

    assertThat(a.get("tiers").expect(200).tier()).isEqualTo("database");
    assertThat(pair.awaitInRedis("tiers")).contains("\"10.00\"", "CNY");
    assertThat(a.get("tiers").expect(200).tier()).isEqualTo("near");
    assertThat(b.get("tiers").expect(200).tier()).isEqualTo("redis");
    assertThat(b.get("tiers").expect(200).tier()).isEqualTo("near");

    assertThat(pair.loads()).isEqualTo(loads + 1);
  }

  @Test
  void absenceOfADeletedAccountIsCachedForItsShorterLife() {
    a.put("gone", "0").expect(201);
    a.delete("gone").expect(204);
    long loads = pair.loads();

    assertThat(a.get("gone").expect(404).tier()).isEqualTo("database");
    assertThat(pair.awaitInRedis("gone")).doesNotContain("CNY");
    assertThat(a.get("gone").expect(404).tier()).isEqualTo("near");
    assertThat(b.get("gone").expect(404).tier()).isEqualTo("redis");

    assertThat(pair.loads()).isEqualTo(loads + 1);
    assertThat(secondsLeft("gone")).isBetween(1L, 72L);
  }

  @Test
  void madeUpIdsReachNeitherRedisNorTheDatabase() {
    long loads = pair.loads();
    long trips = redisTrips();

    for (String id : ids("made-up")) {
      assertThat(a.get(id).expect(404).tier()).isEqualTo("bloom");
    }

    assertThat(pair.loads()).isEqualTo(loads);
    assertThat(redisTrips()).isEqualTo(trips);
  }

  @Test
  void valuesThatAreLoadedTogetherExpireApart() {
    String[] ids = create("jitter");

    a.batch(ids).expect(200);

    var lives = new LongSummaryStatistics();
    for (String id : ids) {
      pair.awaitInRedis(id);
      lives.accept(secondsLeft(id));
    }
    assertThat(lives.getMin()).isBetween(450L, 530L);
    assertThat(lives.getMax()).isBetween(650L, 720L);
  }

  @Test
  void hundredConcurrentMissesOnTwoInstancesCauseOneLoad() {
    a.put("stampede", "10.00").expect(201);
    Waits.atOnce(100, i -> pair.apis().get(i % 2).get("opens-a-connection"));
    long loads = pair.loads();
    long lockWaits = b.count("/database/lockWaits");
    WatchedLoads.Hold load = pair.a().bean(WatchedLoads.class).holdNext();

    var first = Waits.inBackground(() -> a.get("stampede"));
    load.awaitReached();
    var others =
        Waits.inBackground(() -> Waits.atOnce(99, i -> pair.apis().get(i % 2).get("stampede")));
    ReadCounts tally = pair.b().bean(ReadCounts.class);
    Waits.until(() -> tally.lockWaits.sum() > lockWaits);
    load.release();

    assertThat(first.join().balance()).isEqualTo("10.00");
    assertThat(others.join()).extracting(Answer::balance).hasSize(99).containsOnly("10.00");
    assertThat(pair.loads()).isEqualTo(loads + 1);
  }

  @Test
  void batchMakesOneTripToEachTierThatItNeeds() {
    String[] ids = create("batch");
    WatchedLoads database = pair.a().bean(WatchedLoads.class);
    int databaseTrips = database.trips();
    long loads = pair.loads();
    long trips = redisTrips();

    assertThat(a.batch(ids).expect(200).json().required("balances")).hasSize(100);
    assertThat(database.trips()).isEqualTo(databaseTrips + 1);
    assertThat(redisTrips()).as("one look before the lock and one under it").isEqualTo(trips + 2);

    List.of(ids).forEach(pair::awaitInRedis);
    assertThat(b.batch(ids).expect(200).json().required("balances")).hasSize(100);
    assertThat(redisTrips()).isEqualTo(trips + 3);

    assertThat(b.batch(ids).expect(200).json().required("balances")).hasSize(100);
    assertThat(redisTrips()).isEqualTo(trips + 3);
    assertThat(pair.loads()).isEqualTo(loads + 100);
  }

  private static String[] ids(String prefix) {
    return IntStream.range(0, 100).mapToObj(i -> prefix + "-" + i).toArray(String[]::new);
  }

  private static String[] create(String prefix) {
    String[] ids = ids(prefix);
    Waits.atOnce(ids.length, i -> a.put(ids[i], "1.00").expect(201));
    return ids;
  }

  private static long secondsLeft(String id) {
    return pair.redis().commands().ttl(pair.database().redisKey(id));
  }

  private static long redisTrips() {
    return RedisCalls.lookups(pair.redis(), pair.database());
  }
}
