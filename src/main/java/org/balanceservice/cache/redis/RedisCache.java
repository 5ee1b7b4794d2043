package org.balanceservice.cache.redis;

import com.google.common.collect.Lists;
import io.lettuce.core.KeyValue;
import io.lettuce.core.SetArgs;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import io.micrometer.observation.Observation;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.balanceservice.cache.Cached;
import org.balanceservice.cache.SharedCache;
import org.balanceservice.cache.freshness.Change;
import org.balanceservice.support.Batcher;
import org.balanceservice.support.Spans;

/** Cached values in Redis. Reads that arrive while one is under way share the next MGET. */
public final class RedisCache implements SharedCache {
  private static final int KEYS_PER_COMMAND = 1000;
  private static final int MAX_WAITING_READS = 16_384;

  /** One id to read, and where its value goes. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
  private record Wanted(byte[] key, long timeline, String id, Map<String, Cached> found) {}

  private record Read(List<Wanted> wanted, Runnable done) {}

  private final GuardedRedis redis;
  private final Primaries primaries;
  private final RedisKeys keys;
  private final Spans spans;

  /** A round trip takes all that wait, so no read waits for more than two. */
  private final Batcher<Read> reads =
      new Batcher<>(MAX_WAITING_READS, MAX_WAITING_READS, this::readTogether);

  RedisCache(GuardedRedis redis, Primaries primaries, RedisKeys keys, Spans spans) {
    this.redis = redis;
    this.primaries = primaries;
    this.keys = keys;
    this.spans = spans;
  }

  @Override
  public CompletableFuture<Map<String, Cached>> get(long timeline, List<String> ids) {
    Observation span = spans.start("balance.redis.get");
    Map<String, Cached> found = new ConcurrentHashMap<>(ids.size());
    CompletableFuture<Map<String, Cached>> result = new CompletableFuture<>();
    Read read = new Read(wanted(timeline, ids, found), () -> result.complete(found));
    if (!reads.offer(read)) {
      read.done.run();
    }
    return Spans.until(result, span);
  }

  @Override
  public CompletableFuture<Void> put(Map<String, Cached> values) {
    Observation span = spans.start("balance.redis.put");
    List<Map.Entry<byte[], Cached>> entries = new ArrayList<>(values.size());
    values.forEach((id, value) -> entries.add(Map.entry(keys.value(value.timeline(), id), value)));
    return Spans.until(onEachPrimary(entries, Map.Entry::getKey, RedisCache::set), span);
  }

  @Override
  public CompletableFuture<Void> delete(long timeline, Collection<String> ids) {
    Observation span = spans.start("balance.redis.delete");
    List<byte[]> names = ids.stream().map(id -> keys.value(timeline, id)).toList();
    return Spans.until(
        onEachPrimary(
            names, key -> key, (commands, some) -> commands.del(some.toArray(byte[][]::new))),
        span);
  }

  /**
   * Deletes the values that are older than these changes, and gives their number. Fails unless none
   * is left. A newer value that arrives between the look and the delete costs one more load.
   */
  public CompletableFuture<Integer> deleteOlder(long timeline, List<Change> changes) {
    Map<String, Long> latest = new HashMap<>();
    changes.forEach(change -> latest.merge(change.id(), change.version(), Math::max));
    Map<String, Cached> held = new ConcurrentHashMap<>();
    return fetch(wanted(timeline, latest.keySet(), held))
        .thenCompose(
            fetched -> {
              held.entrySet()
                  .removeIf(
                      one -> one.getValue().version() >= latest.getOrDefault(one.getKey(), 0L));
              return delete(timeline, held.keySet()).thenApply(deleted -> held.size());
            });
  }

  private List<Wanted> wanted(long timeline, Collection<String> ids, Map<String, Cached> found) {
    List<Wanted> wanted = new ArrayList<>(ids.size());
    ids.forEach(id -> wanted.add(new Wanted(keys.value(timeline, id), timeline, id, found)));
    return wanted;
  }

  /** The keys of a primary that fails read as missing. */
  private CompletableFuture<?> readTogether(List<Read> batch) {
    List<Wanted> wanted = new ArrayList<>(batch.size());
    batch.forEach(read -> wanted.addAll(read.wanted));
    return fetch(wanted).whenComplete((fetched, failure) -> batch.forEach(read -> read.done.run()));
  }

  private CompletableFuture<Void> fetch(List<Wanted> wanted) {
    return onEachPrimary(
        wanted,
        Wanted::key,
        (commands, some) ->
            commands
                .mget(Lists.transform(some, Wanted::key).toArray(byte[][]::new))
                .thenAccept(
                    replies -> {
                      Iterator<Wanted> asked = some.iterator();
                      replies.forEach(reply -> take(asked.next(), reply));
                    }));
  }

  private static void take(Wanted wanted, KeyValue<byte[], byte[]> reply) {
    Cached value =
        reply.hasValue() ? ValueFormat.decode(wanted.key, reply.getValue(), wanted.timeline) : null;
    if (value != null) {
      wanted.found.put(wanted.id, value);
    }
  }

  private static CompletableFuture<Void> set(
      RedisClusterAsyncCommands<byte[], byte[]> commands, List<Map.Entry<byte[], Cached>> entries) {
    long now = System.currentTimeMillis();
    List<CompletableFuture<?>> sets = new ArrayList<>(entries.size());
    for (var entry : entries) {
      // A value that has already expired must still replace the one before it.
      SetArgs life = SetArgs.Builder.px(Math.max(1, entry.getValue().expiresAt() - now));
      byte[] bytes = ValueFormat.encode(entry.getKey(), entry.getValue());
      sets.add(commands.set(entry.getKey(), bytes, life).toCompletableFuture());
    }
    return CompletableFuture.allOf(sets.toArray(CompletableFuture<?>[]::new));
  }

  private <T> CompletableFuture<Void> onEachPrimary(
      List<T> items,
      Function<T, byte[]> keyOf,
      BiFunction<RedisClusterAsyncCommands<byte[], byte[]>, List<T>, CompletionStage<?>> command) {
    List<CompletableFuture<?>> calls = new ArrayList<>(1);
    primaries
        .split(items, keyOf)
        .forEach(
            (primary, share) -> {
              for (List<T> some : Lists.partition(share, KEYS_PER_COMMAND)) {
                calls.add(redis.call(primary, commands -> command.apply(commands, some)));
              }
            });
    return CompletableFuture.allOf(calls.toArray(CompletableFuture<?>[]::new));
  }
}
