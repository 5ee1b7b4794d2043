package org.balanceservice.cache.redis;

import io.micrometer.observation.Observation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.balanceservice.cache.FleetLock;
import org.balanceservice.cache.redis.Primaries.Primary;
import org.balanceservice.support.Spans;
import org.jspecify.annotations.Nullable;
import org.redisson.Redisson;
import org.redisson.api.RLock;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;

/**
 * A Redisson lock for each id. They have their own breaker, so that their failures never stop the
 * cache. They are spin locks, which need no channel, since nobody ever waits on one.
 */
final class RedisLocks implements FleetLock, AutoCloseable {
  private record Try(String id, RLock lock, CompletableFuture<Boolean> taken) {
    boolean endedWith(boolean answer) {
      return taken.isDone() && !taken.isCompletedExceptionally() && taken.join() == answer;
    }
  }

  private final Supplier<Config> settings;
  private final Primaries primaries;
  private final RedisKeys keys;
  private final Spans spans;
  private final Duration timeout;
  private final Breaker breaker = new Breaker("The Redis lock");
  private final AtomicLong owners = new AtomicLong();
  private volatile @Nullable RedissonClient client;
  private boolean closed;

  RedisLocks(
      Supplier<Config> settings,
      Primaries primaries,
      RedisKeys keys,
      Spans spans,
      Duration timeout) {
    this.settings = settings;
    this.primaries = primaries;
    this.keys = keys;
    this.spans = spans;
    this.timeout = timeout;
  }

  @Override
  public Claim tryLock(long timeline, List<String> ids) {
    RedissonClient redisson = client;
    if (redisson == null || !isUp() || primaries.up().isEmpty()) {
      return NONE.tryLock(timeline, ids);
    }
    Observation span = spans.start("balance.redis.lock");
    long leaseEnd = System.nanoTime() + LEASE.toNanos();
    // Each try is a new owner, so that two requests on one thread never share a lock.
    long owner = owners.incrementAndGet();
    List<Try> tries = new ArrayList<>(ids.size());
    for (String id : ids) {
      String key = keys.lock(timeline, id);
      if (primaries.of(RedisKeys.bytes(key)).isUp()) {
        RLock lock = redisson.getSpinLock(key);
        var taken = lock.tryLockAsync(0, LEASE.toMillis(), TimeUnit.MILLISECONDS, owner);
        tries.add(new Try(id, lock, taken.toCompletableFuture()));
      }
    }
    breaker.called(failureOf(tries.stream().map(Try::taken).toList()));
    span.stop();
    List<String> granted = new ArrayList<>(ids);
    tries.stream().filter(one -> one.endedWith(false)).forEach(one -> granted.remove(one.id()));
    return new Claim(granted, () -> release(redisson, tries, leaseEnd));
  }

  boolean isUp() {
    return breaker.isClosed();
  }

  /**
   * Redisson connects as it is made, and throws if Redis is down. So it is made here, in the
   * background, and made anew when it keeps failing while Redis is well.
   */
  synchronized void probe() {
    List<Primary> up = primaries.up();
    if (closed || up.isEmpty()) {
      return;
    }
    Throwable failure;
    try {
      RedissonClient redisson = client == null ? Redisson.create(settings.get()) : client;
      client = redisson;
      failure =
          failureOf(
              up.stream()
                  .map(primary -> redisson.getSpinLock(primary.probeKeys().get(0)))
                  .map(lock -> lock.forceUnlockAsync().toCompletableFuture())
                  .toList());
    } catch (RuntimeException e) {
      failure = e;
    }
    if (!breaker.probed(failure)) {
      disconnect();
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    disconnect();
  }

  /**
   * Deletes the locks in one command, which is all that a spin lock's forced unlock does for each.
   * A plain unlock would write a key outside the namespace, take two round trips and throw after
   * the lease. Until the lease ends a lock can only be ours, and after that it is left alone.
   */
  private void release(RedissonClient redisson, List<Try> tries, long leaseEnd) {
    String[] held =
        tries.stream()
            .filter(one -> one.endedWith(true))
            .map(one -> one.lock.getName())
            .toArray(String[]::new);
    if (held.length > 0 && System.nanoTime() - leaseEnd < 0 && isUp()) {
      var unused = redisson.getKeys().deleteAsync(held);
    }
  }

  private void disconnect() {
    RedissonClient redisson = client;
    breaker.open();
    client = null;
    if (redisson != null) {
      redisson.shutdown(0, 1, TimeUnit.SECONDS);
    }
  }

  private @Nullable Throwable failureOf(List<CompletableFuture<Boolean>> calls) {
    try {
      CompletableFuture.allOf(calls.toArray(CompletableFuture<?>[]::new))
          .orTimeout(timeout.toNanos(), TimeUnit.NANOSECONDS)
          .join();
      return null;
    } catch (CompletionException e) {
      return e;
    }
  }
}
