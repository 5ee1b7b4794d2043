package org.balanceservice.cache.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.cache.redis.Samples.HISTORY;
import static org.balanceservice.cache.redis.Samples.eventually;
import static org.balanceservice.cache.redis.Samples.id;
import static org.balanceservice.cache.redis.Samples.ids;
import static org.balanceservice.cache.redis.Samples.value;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.Change;
import org.balanceservice.cache.FleetLock;
import org.balanceservice.cache.RedisHealth;
import org.balanceservice.cache.SharedCache;
import org.balanceservice.freshness.Messenger;
import org.balanceservice.testing.Dependency;
import org.springframework.boot.autoconfigure.ssl.SslAutoConfiguration;
import org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.env.MapPropertySource;

/** The Redis beans of one instance, built from Boot's settings, with a listener that records. */
public final class RedisClientSide implements Messenger.Listener, AutoCloseable {
  static final RedisHealth.Status UP = new RedisHealth.Status("up", "closed", true);

  private static final AtomicLong NUMBERS = new AtomicLong();

  /** A confirmation as its listener got it. */
  record Confirmed(long number, long member) {}

  final long member = NUMBERS.incrementAndGet();
  final Queue<Messenger.Notice> notices = new ConcurrentLinkedQueue<>();
  final Queue<Confirmed> confirmations = new ConcurrentLinkedQueue<>();

  private final AnnotationConfigApplicationContext context =
      new AnnotationConfigApplicationContext();

  /**
   * @param more registers further beans
   */
  public RedisClientSide(
      Map<String, String> settings, Consumer<AnnotationConfigApplicationContext> more) {
    context
        .getEnvironment()
        .getPropertySources()
        .addFirst(new MapPropertySource("test", new HashMap<>(settings)));
    context.register(RedisConfiguration.class, NoRedisConfiguration.class);
    more.accept(context);
    context.register(SslAutoConfiguration.class, DataRedisAutoConfiguration.class);
    context.refresh();
    bean(Messenger.class).listen(this);
  }

  static RedisClientSide of(Dependency redis) {
    return new RedisClientSide(redis.settings(), context -> {});
  }

  /** Returns once the cache, the subscription and the lock are all in use. */
  static RedisClientSide connectedTo(Dependency redis) {
    var instance = of(redis);
    try {
      eventually()
          .until(() -> instance.status().equals(UP) && instance.bean(RedisLock.class).isUp());
    } catch (RuntimeException e) {
      instance.close();
      throw e;
    }
    return instance;
  }

  public <T> T bean(Class<T> type) {
    return context.getBean(type);
  }

  public SharedCache cache() {
    return bean(SharedCache.class);
  }

  FleetLock.Claim tryLock(AccountId... ids) {
    return bean(FleetLock.class).tryLock(HISTORY, List.of(ids));
  }

  RedisHealth.Status status() {
    return bean(RedisHealth.class).status();
  }

  void drill() {
    bean(Topology.class).primaries().forEach(Primary::drill);
  }

  /** Announces a new notice and returns it. */
  Messenger.Notice announce() {
    var changes = List.of(new Change(id("a:1"), 3), new Change(id("b@2"), 4));
    var notice = new Messenger.Notice(HISTORY, NUMBERS.incrementAndGet(), changes);
    bean(Messenger.class).announce(notice);
    return notice;
  }

  /** Waits until values, notices and locks all work between this instance and the other. */
  void awaitWorkingWith(RedisClientSide other) {
    awaitSharedValues(other, ids("shared", 30));
    awaitConfirmation(other);
    other.awaitConfirmation(this);
    eventually()
        .untilAsserted(
            () -> {
              var ids = ids(NUMBERS.incrementAndGet() + "-", 30).toArray(AccountId[]::new);
              assertThat(tryLock(ids).ids()).containsExactly(ids);
              assertThat(other.tryLock(ids).ids()).isEmpty();
            });
  }

  void awaitSharedValues(RedisClientSide other, List<AccountId> ids) {
    eventually()
        .untilAsserted(
            () -> {
              long version = NUMBERS.incrementAndGet();
              cache().put(ids.stream().map(id -> value(id, version)).toList()).join();
              var found = other.cache().get(HISTORY, ids);
              assertThat(found).containsOnlyKeys(ids);
              found.forEach(
                  (id, held) -> assertThat(held.balance()).isEqualTo(value(id, version).balance()));
              other.cache().delete(HISTORY, ids).join();
              assertThat(cache().get(HISTORY, ids)).isEmpty();
            });
  }

  /** Announces until the other instance confirms one of these notices. */
  void awaitConfirmation(RedisClientSide other) {
    long first = announce().number();
    eventually()
        .until(
            () -> {
              announce();
              return confirmations.stream()
                  .anyMatch(heard -> heard.number() >= first && heard.member() == other.member);
            });
  }

  @Override
  public OptionalLong onNotice(Messenger.Notice notice) {
    notices.add(notice);
    return notice.history() == HISTORY ? OptionalLong.of(member) : OptionalLong.empty();
  }

  @Override
  public void onConfirmation(long number, long from) {
    confirmations.add(new Confirmed(number, from));
  }

  @Override
  public void close() {
    context.close();
  }
}
