package org.balanceservice.cache;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Maps;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.balanceservice.cache.freshness.Floors;
import org.balanceservice.cache.freshness.Freshness;
import org.balanceservice.cache.freshness.Heartbeat;
import org.balanceservice.cache.freshness.Messenger;
import org.balanceservice.cache.freshness.Time;
import org.balanceservice.cache.freshness.Unavailable;
import org.balanceservice.settings.BalanceSettings.Caching;
import org.balanceservice.settings.BalanceSettings.OnWrite;
import org.balanceservice.support.Spans;
import org.balanceservice.testing.Unchecked;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Caches the pages of a manual, on real threads. The test ends each query and fires each timer. */
@Timeout(60)
class ReadPathTest {
  private static final Duration LONG = Duration.ofHours(1);

  /** It finds a page for each id but "missing", and can't read "torn". */
  private record Query(List<String> ids, CompletableFuture<Void> end) {}

  private final BlockingQueue<Query> queries = new LinkedBlockingQueue<>();
  private final Map<String, Cached> redis = new ConcurrentHashMap<>();
  private final Queue<CompletableFuture<Boolean>> timers = new ConcurrentLinkedQueue<>();
  private final AtomicLong nanos = new AtomicLong();
  private final ReadCounts counts = new ReadCounts();

  @AutoClose("shutdownNow")
  private final ExecutorService threads =
      new ThreadPoolExecutor(0, 4, 1, TimeUnit.MINUTES, new SynchronousQueue<>());

  private final ReadPath path = readPath();

  @Test
  void aValueComesFromTheDatabaseOnceAndThenFromMemory() throws Exception {
    var first = read("intro", "missing");
    assertThat(first).isNotDone();

    queries.take().end.complete(null);

    assertThat(first.join()).extracting(Reading::tier).containsOnly(Tier.DATABASE);
    List<Reading> again = read("intro", "missing").getNow(null);
    assertThat(again).extracting(Reading::tier).containsOnly(Tier.NEAR);
    assertThat(again.get(0).value().body()).asString(UTF_8).isEqualTo("<h1>intro</h1>");
    assertThat(again.get(1).value().exists()).isFalse();
    assertThat(redis).containsOnlyKeys("intro", "missing");
  }

  @Test
  void aThousandMissesOnOneIdHoldNoThreadAndShareOneLoad() throws Exception {
    var reads = Stream.generate(() -> read("intro")).limit(1000).toList();

    queries.take().end.complete(null);

    assertThat(reads).extracting(read -> read.join().get(0).tier()).containsOnly(Tier.DATABASE);
    assertThat(counts.loads.sum()).isOne();
  }

  @Test
  void missesThatArriveDuringAQueryShareTheNextAndFailWithItAlone() throws Exception {
    var first = read("a");
    Query running = queries.take();
    var failing = List.of(read("b"), read("c"), read("c"));
    var failure = new IllegalStateException("The database is down");

    running.end.complete(null);
    Query next = queries.take();
    next.end.completeExceptionally(failure);

    assertThat(next.ids).containsExactly("b", "c");
    assertThat(first).succeedsWithin(LONG);
    assertThat(failing).allSatisfy(read -> assertThatThrownBy(read::join).hasRootCause(failure));
    assertThat(counts.unavailable.sum()).isEqualTo(3);
  }

  @Test
  void aQueryThatHangsDelaysNoCachedReadAndNoOtherQueryForLong() throws Exception {
    redis.put("shared", new Cached(page("shared"), StillLog.TIMELINE, 1, Long.MAX_VALUE));
    var stuck = read("a");
    queries.take();

    assertThat(read("shared").getNow(null).get(0).tier()).isEqualTo(Tier.REDIS);
    assertThat(read("shared").getNow(null).get(0).tier()).isEqualTo(Tier.NEAR);

    var other = read("b");
    fireTimers();
    queries.take().end.complete(null);
    assertThat(other).succeedsWithin(LONG);
    assertThat(stuck).isNotDone();
  }

  @Test
  void anIdThatCannotBeReadFailsNoOtherOfItsBatch() throws Exception {
    var unused = read("a");
    Query running = queries.take();
    var torn = read("torn");
    var sound = read("b");

    running.end.complete(null);
    queries.take().end.complete(null);

    assertThatThrownBy(torn::join).hasRootCauseMessage("torn");
    assertThat(sound).succeedsWithin(LONG);
  }

  @Test
  void aMissThatWaitsTooLongIsShedAndTheNextIsNot() throws Exception {
    var unused = read("a");
    queries.take();
    var late = read("b");

    nanos.addAndGet(Duration.ofSeconds(1).toNanos());
    fireTimers();

    assertShed(late);
    var again = read("b");
    queries.take().end.complete(null);
    assertThat(again).succeedsWithin(LONG);
  }

  @Test
  void missesPastTheQueuesBoundAreShedAtOnce() throws Exception {
    var unused = read("a");
    queries.take();

    var reads = IntStream.range(0, 20_000).mapToObj(n -> read("page" + n)).toList();

    assertThat(reads.get(16_383)).isNotDone();
    assertShed(reads.get(16_384));
    assertThat(counts.shed.sum()).isEqualTo(20_000 - 16_384);
  }

  @Test
  void aMissIsShedWhenEveryThreadHangs() throws Exception {
    for (String id : List.of("a", "b", "c", "d")) {
      var unused = read(id);
      queries.take();
      fireTimers();
    }

    assertShed(read("e"));
  }

  private static void assertShed(CompletableFuture<?> read) {
    assertThatThrownBy(() -> read.getNow(null))
        .rootCause()
        .extracting("reason")
        .isEqualTo(Unavailable.Reason.OVERLOADED);
  }

  private CompletableFuture<List<Reading>> read(String... ids) {
    return path.read(List.of(ids), OptionalLong.empty());
  }

  private void fireTimers() {
    List.copyOf(timers).forEach(timer -> timer.complete(false));
  }

  private static Source.Stored page(String id) {
    return switch (id) {
      case "missing" -> Source.Stored.NEVER_EXISTED;
      case "torn" -> throw new IllegalStateException(id);
      default -> new Source.Stored(1, ("<h1>" + id + "</h1>").getBytes(UTF_8), 0);
    };
  }

  private ReadPath readPath() {
    Time time = new ManualTimers();
    var settings = new Caching(LONG, LONG, 100, OnWrite.INVALIDATE);
    var tiers = new Tiers(new MemoryRedis(), settings, time, () -> 0.5);
    var freshness = new Freshness(time, LONG, tiers);
    var options = new Heartbeat.Options("test", LONG, 10, new Floors.Limits(LONG, 10));
    new Heartbeat(freshness, new StillLog(), Messenger.NONE, time, () -> 1, options).beat();
    Source source =
        (timeline, ids) -> {
          var query = new Query(ids, new CompletableFuture<>());
          queries.add(query);
          Unchecked.get(query.end::get);
          return ReadPathTest::page;
        };
    var loads = new FleetLoads(tiers, FleetLock.NONE, () -> true, source, time, counts);
    var loader = new Loader(loads, threads, time, counts);
    var refresher = new Refresher(freshness, loads);
    return new ReadPath(freshness, tiers, loader, refresher, time, counts, Spans.NONE);
  }

  private final class ManualTimers implements Time {
    @Override
    public long nanos() {
      return nanos.get();
    }

    @Override
    public long millis() {
      return 0;
    }

    @Override
    public boolean await(CompletableFuture<?> event, long deadline) {
      return event.isDone();
    }

    @Override
    public CompletableFuture<Boolean> within(CompletableFuture<?> event, long deadline) {
      CompletableFuture<Boolean> timer = event.handle((result, failure) -> true);
      timers.add(timer);
      return timer;
    }
  }

  private final class MemoryRedis implements SharedCache {
    @Override
    public CompletableFuture<Map<String, Cached>> get(long timeline, List<String> ids) {
      return CompletableFuture.completedFuture(Maps.filterKeys(redis, ids::contains));
    }

    @Override
    public CompletableFuture<Void> put(Map<String, Cached> values) {
      redis.putAll(values);
      return CompletableFuture.completedFuture(null);
    }

    @Override
    public CompletableFuture<Void> delete(long timeline, Collection<String> ids) {
      throw new UnsupportedOperationException();
    }
  }
}
