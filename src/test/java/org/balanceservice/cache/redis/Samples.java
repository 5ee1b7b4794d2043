package org.balanceservice.cache.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.balanceservice.cache.Cached;
import org.balanceservice.cache.Source;

/** Values for tests of the Redis tier. */
public final class Samples {
  public static final long TIMELINE = 7;

  private Samples() {}

  public static List<String> ids(String prefix, int count) {
    return IntStream.range(0, count).mapToObj(i -> prefix + i).toList();
  }

  public static String valueKey(String id) {
    return "balance:7:value:" + id;
  }

  static String lockKey(String id) {
    return "balance:7:lock:" + id;
  }

  /** A page of a manual, which lives for ten minutes. */
  public static Cached value(long version) {
    return value(version, TIMELINE, System.currentTimeMillis() + 600_000);
  }

  public static Cached value(long version, long timeline, long expiresAt) {
    byte[] page = ("<h1>Edition " + version + "</h1>").getBytes(UTF_8);
    return new Cached(new Source.Stored(version, page, 0), timeline, 11, expiresAt);
  }

  /** Polls on the calling thread, and waits long enough for a busy machine. */
  public static ConditionFactory eventually() {
    return Awaitility.await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(50))
        .atMost(Duration.ofMinutes(1))
        .ignoreExceptions();
  }
}
