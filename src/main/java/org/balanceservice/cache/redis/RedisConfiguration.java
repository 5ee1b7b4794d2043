package org.balanceservice.cache.redis;

import com.google.common.collect.Comparators;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.MaintNotificationsConfig;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.SslVerifyMode;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.metrics.CommandLatencyRecorder;
import io.lettuce.core.resource.NettyCustomizer;
import io.netty.channel.Channel;
import io.netty.handler.flush.FlushConsolidationHandler;
import java.time.Duration;
import java.util.Objects;
import org.balanceservice.settings.BalanceSettings;
import org.balanceservice.settings.RefusedSettings;
import org.balanceservice.support.Spans;
import org.springframework.boot.data.redis.autoconfigure.ClientResourcesBuilderCustomizer;
import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails;
import org.springframework.boot.data.redis.autoconfigure.DataRedisProperties;
import org.springframework.boot.data.redis.autoconfigure.LettuceClientConfigurationBuilderCustomizer;
import org.springframework.boot.data.redis.autoconfigure.LettuceClientOptionsBuilderCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.core.task.SyncTaskExecutor;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.listener.RedisMessageListenerContainer;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.util.backoff.FixedBackOff;

/** Builds the cache, the messenger and the lock on Boot's connection factory and settings. */
@Configuration(proxyBeanMethods = false)
@Conditional(RedisConfigured.class)
class RedisConfiguration {
  private static final int MAX_COMMANDS_IN_FLIGHT = 100_000;

  private final DataRedisProperties properties;
  private final Duration timeout;
  private final Duration connectTimeout;
  private final RedisKeys keys;
  private final Primaries primaries;
  private final Spans spans;
  private final ClusterHostNames hostNames = new ClusterHostNames();

  RedisConfiguration(
      DataRedisProperties properties,
      BalanceSettings settings,
      Spans spans,
      Environment environment) {
    this.properties = properties;
    timeout = Objects.requireNonNullElse(properties.getTimeout(), Duration.ofMillis(250));
    connectTimeout =
        Objects.requireNonNullElse(properties.getConnectTimeout(), Duration.ofSeconds(1));
    keys = new RedisKeys(settings.namespace());
    primaries = new Primaries(keys);
    this.spans = spans;
    refuseWhatWouldBeIgnored(environment);
    // Boot pools whenever commons-pool is on the class path, and a pool hands back dead
    // connections.
    properties.getLettuce().getPool().setEnabled(false);
  }

  /** Commands that are sent together leave in one system call. */
  @Bean
  ClientResourcesBuilderCustomizer lettuceResources() {
    NettyCustomizer fewFlushes =
        new NettyCustomizer() {
          @Override
          public void afterChannelInitialized(Channel channel) {
            channel.pipeline().addFirst(new FlushConsolidationHandler(256, true));
          }
        };
    return resources ->
        resources
            .commandLatencyRecorder(CommandLatencyRecorder.disabled())
            .socketAddressResolver(hostNames)
            .nettyCustomizer(fewFlushes);
  }

  /** By default a command waits for a minute, in a queue with no end, and may be sent twice. */
  @Bean
  LettuceClientOptionsBuilderCustomizer lettuceOptions() {
    return options ->
        options
            .autoReconnect(false)
            .disconnectedBehavior(ClientOptions.DisconnectedBehavior.REJECT_COMMANDS)
            .requestQueueSize(MAX_COMMANDS_IN_FLIGHT)
            .timeoutOptions(TimeoutOptions.enabled(timeout))
            .maintNotificationsConfig(MaintNotificationsConfig.disabled())
            .socketOptions(SocketOptions.builder().connectTimeout(connectTimeout).build());
  }

  @Bean
  LettuceClientConfigurationBuilderCustomizer lettuceHandshake() {
    return client -> {
      client.commandTimeout(Comparators.max(timeout, connectTimeout));
      // Boot passes this setting on to Jedis only.
      if (!properties.getSsl().isVerifyHostname() && client.build().isUseSsl()) {
        client.useSsl().verifyPeer(SslVerifyMode.CA);
      }
    };
  }

  /** The probe starts and restarts it. It calls listeners on the I/O thread, with no hand-over. */
  @Bean
  RedisMessageListenerContainer redisMessageListenerContainer(LettuceConnectionFactory factory) {
    var container = new RedisMessageListenerContainer();
    container.setConnectionFactory(factory);
    container.setTaskExecutor(new SyncTaskExecutor());
    container.setAutoStartup(false);
    container.setPhase(1);
    container.setRecoveryBackoff(new FixedBackOff(0, 0));
    return container;
  }

  @Bean
  GuardedRedis guardedRedis(LettuceConnectionFactory factory) {
    return new GuardedRedis(factory, primaries, hostNames);
  }

  @Bean
  RedisCache sharedCache(GuardedRedis redis) {
    return new RedisCache(redis, primaries, keys, spans);
  }

  @Bean
  RedisMessenger messenger(GuardedRedis redis, RedisMessageListenerContainer container) {
    return new RedisMessenger(redis, primaries, container, keys, timeout);
  }

  @Bean
  RedisLocks fleetLock(DataRedisConnectionDetails details, LettuceConnectionFactory factory) {
    var settings = new RedissonSettings(details, factory.getClientConfiguration(), hostNames);
    return new RedisLocks(settings, primaries, keys, spans, timeout);
  }

  @Bean
  RedisProbes redisHealth(
      GuardedRedis redis, RedisMessenger messenger, RedisLocks locks, TaskScheduler scheduler) {
    return new RedisProbes(redis, primaries, messenger, locks, scheduler);
  }

  private void refuseWhatWouldBeIgnored(Environment environment) {
    String prefix = "spring.data.redis.";
    RefusedSettings.refuse(
        environment,
        "Only primaries are used: name one in spring.data.redis.host, or use Sentinel or Cluster.",
        prefix + "masterreplica",
        prefix + "lettuce.read-from");
    RefusedSettings.refuse(
        environment,
        "The service shares one Lettuce connection, and renews its own subscription.",
        prefix + "jedis",
        prefix + "lettuce.pool",
        prefix + "listener");
    RefusedSettings.refuse(
        environment, "The service uses Lettuce.", prefix + "client-type=lettuce");
    if (properties.getCluster() != null) {
      RefusedSettings.refuse(environment, "A Cluster has only database 0.", prefix + "database=0");
    }
    if (Comparators.min(timeout, connectTimeout).toMillis() < 1) {
      throw new IllegalArgumentException(
          "spring.data.redis.timeout and connect-timeout must be at least 1ms");
    }
  }
}
