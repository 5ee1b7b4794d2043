package org.balanceservice.cache.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.cache.redis.Samples.TIMELINE;
import static org.balanceservice.cache.redis.Samples.eventually;
import static org.balanceservice.cache.redis.Samples.ids;
import static org.balanceservice.cache.redis.Samples.value;

import com.google.common.collect.Maps;
import io.micrometer.observation.ObservationRegistry;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.balanceservice.cache.FleetLock;
import org.balanceservice.cache.RedisHealth;
import org.balanceservice.cache.SharedCache;
import org.balanceservice.cache.freshness.Messenger;
import org.balanceservice.settings.BalanceSettings;
import org.balanceservice.support.Spans;
import org.balanceservice.testing.Dependency;
import org.springframework.boot.autoconfigure.ssl.SslAutoConfiguration;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration;
import org.springframework.boot.task.ThreadPoolTaskSchedulerBuilder;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.MapPropertySource;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/** The Redis beans of one instance, built from Boot's settings, with a listener that records. */
public final class RedisClientSide implements AutoCloseable {
  static final RedisHealth.Status UP = new RedisHealth.Status("up", "closed", true);

  private static final AtomicLong NUMBERS = new AtomicLong();

  /** What Boot gives the service: its settings, a scheduler and observations. */
  @EnableScheduling
  @EnableConfigurationProperties(BalanceSettings.class)
  static class Surroundings {
    @Bean
    ThreadPoolTaskScheduler taskScheduler() {
      return new ThreadPoolTaskSchedulerBuilder().poolSize(8).build();
    }

    @Bean
    ObservationRegistry observations() {
      return ObservationRegistry.create();
    }
  }

  final Queue<String> heard = new ConcurrentLinkedQueue<>();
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
    context.register(
        Surroundings.class, Spans.class, RedisConfiguration.class, NoRedisConfiguration.class);
    more.accept(context);
    context.register(SslAutoConfiguration.class, DataRedisAutoConfiguration.class);
    context.refresh();
    bean(Messenger.class).listen(heard::add);
  }

  public static RedisClientSide of(Dependency redis) {
    return new RedisClientSide(redis.settings(), context -> {});
  }

  /** Returns once the cache, the subscription and the lock are all in use. */
  static RedisClientSide connectedTo(Dependency redis) {
    var instance = of(redis);
    try {
      eventually()
          .until(() -> instance.status().equals(UP) && instance.bean(RedisLocks.class).isUp());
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

  FleetLock.Claim tryLock(String... ids) {
    return bean(FleetLock.class).tryLock(TIMELINE, List.of(ids));
  }

  RedisHealth.Status status() {
    return bean(RedisHealth.class).status();
  }

  /** Sends a new message and returns it. */
  String send() {
    String text = "message " + NUMBERS.incrementAndGet();
    bean(Messenger.class).send(text);
    return text;
  }

  /** Waits until values, messages and locks all work between this instance and the other. */
  void awaitWorkingWith(RedisClientSide other) {
    awaitSharedValues(other, ids("shared", 30));
    awaitMessage(other);
    other.awaitMessage(this);
    eventually()
        .untilAsserted(
            () -> {
              var ids = ids(NUMBERS.incrementAndGet() + "-", 30).toArray(String[]::new);
              assertThat(tryLock(ids).ids()).containsExactly(ids);
              assertThat(other.tryLock(ids).ids()).isEmpty();
            });
  }

  void awaitSharedValues(RedisClientSide other, List<String> ids) {
    eventually()
        .untilAsserted(
            () -> {
              long version = NUMBERS.incrementAndGet();
              cache().put(Maps.toMap(ids, id -> value(version))).join();
              var found = other.cache().get(TIMELINE, ids).join();
              assertThat(found).containsOnlyKeys(ids);
              found.forEach((id, held) -> assertThat(held.body()).isEqualTo(value(version).body()));
              other.cache().delete(TIMELINE, ids).join();
              assertThat(cache().get(TIMELINE, ids).join()).isEmpty();
            });
  }

  /** Sends until the other instance hears one of these messages. */
  void awaitMessage(RedisClientSide other) {
    var sent = new HashSet<String>();
    eventually()
        .until(
            () -> {
              sent.add(send());
              return other.heard.stream().anyMatch(sent::contains);
            });
  }

  @Override
  public void close() {
    context.close();
  }
}
