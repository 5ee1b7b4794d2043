package org.balanceservice.cache.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.ScriptOutputType;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.balanceservice.cache.freshness.Messenger;
import org.balanceservice.cache.redis.Primaries.Primary;
import org.springframework.data.redis.listener.RedisMessageListenerContainer;
import org.springframework.data.redis.listener.Topic;

/**
 * Messages over Redis's publish and subscribe. A subscription can die in silence, so the instance
 * keeps sending itself an echo, and subscribes anew when that stops arriving.
 */
final class RedisMessenger implements Messenger {
  private static final String PUBLISH = "return redis.call('publish', ARGV[1], ARGV[2])";

  private final GuardedRedis redis;
  private final Primaries primaries;
  private final RedisMessageListenerContainer container;
  private final Duration timeout;
  private final String channel;
  private final String echoChannel;
  private final Breaker subscription = new Breaker("The Redis subscription");
  private volatile Consumer<String> listener = text -> {};
  private volatile CompletableFuture<Boolean> echo = new CompletableFuture<>();

  RedisMessenger(
      GuardedRedis redis,
      Primaries primaries,
      RedisMessageListenerContainer container,
      RedisKeys keys,
      Duration timeout) {
    this.redis = redis;
    this.primaries = primaries;
    this.container = container;
    this.timeout = timeout;
    channel = keys.beats();
    echoChannel = keys.echo(UUID.randomUUID().toString());
    container.addMessageListener(
        (message, source) -> listener.accept(new String(message.getBody(), UTF_8)),
        Topic.channel(channel));
    container.addMessageListener(
        (message, source) -> echo.complete(true), Topic.channel(echoChannel));
  }

  @Override
  public void send(String text) {
    publish(channel, text);
  }

  @Override
  public void listen(Consumer<String> listener) {
    this.listener = listener;
  }

  boolean isSubscribed() {
    return subscription.isClosed();
  }

  /** Subscribes if need be, and waits for an echo. Blocks for a bounded time. */
  synchronized void probe() {
    if (primaries.up().isEmpty()) {
      // Whatever struck the other connection has most likely struck this one too.
      subscription.open();
    } else {
      try {
        container.start();
        echo = new CompletableFuture<>();
        publish(echoChannel, "");
        echo.orTimeout(timeout.toNanos(), TimeUnit.NANOSECONDS).join();
        subscription.probed(null);
      } catch (RuntimeException e) {
        subscription.probed(e);
      }
    }
    if (!isSubscribed()) {
      container.stop();
    }
  }

  /** Any master of a Cluster can publish, but Lettuce picks one by the channel's name. */
  private void publish(String to, String text) {
    byte[] name = RedisKeys.bytes(to);
    byte[] message = text.getBytes(UTF_8);
    Primary usual = primaries.of(name);
    if (usual.isUp()) {
      var unused = redis.call(usual, commands -> commands.publish(name, message));
      return;
    }
    List<Primary> others = primaries.up();
    if (!others.isEmpty()) {
      Primary other = others.get(0);
      var unused =
          redis.call(
              other,
              commands ->
                  commands.eval(
                      PUBLISH, ScriptOutputType.INTEGER, other.rawProbeKeys(), name, message));
    }
  }
}
