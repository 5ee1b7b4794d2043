package org.balanceservice.cache.redis;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.RateLimiter;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisException;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.balanceservice.cache.redis.Primaries.Primary;
import org.balanceservice.support.QuietLog;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.data.redis.connection.RedisNode;
import org.springframework.data.redis.connection.lettuce.LettuceConnection;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import reactor.core.publisher.Mono;
import reactor.util.retry.Retry;

/**
 * Commands behind the breakers, on Spring's shared connection, which the probe makes and replaces.
 * They are Lettuce's own, since a template would connect on the caller's thread.
 */
final class GuardedRedis {
  /** Other errors, such as a full server's OOM, fail one call and leave the server in use. */
  private static final Pattern UNFIT =
      Pattern.compile("READONLY|LOADING|BUSY|MASTERDOWN|CLUSTERDOWN|NOAUTH|MOVED|CROSSSLOT");

  /** Renewing the connection interrupts a Cluster's healthy masters too, so it is done rarely. */
  private static final double RENEWALS_A_SECOND_FOR_SOME_MASTERS = 1 / 3.0;

  /** Lettuce connects to a Cluster's master on its first command, and rejects that command. */
  private static final Retry WHILE_CONNECTING =
      Retry.fixedDelay(5, Duration.ofMillis(20))
          .filter(failure -> Throwables.getRootCause(failure).getClass() == RedisException.class);

  /** An outage makes one for every request, so it has no stack trace and is never wrapped. */
  private static final class Bypassed extends CompletionException {
    private static final long serialVersionUID = 1;

    Bypassed() {
      super("Redis is bypassed while its breaker is open");
    }

    @Override
    public synchronized Throwable fillInStackTrace() {
      return this;
    }
  }

  private final LettuceConnectionFactory factory;
  private final Primaries primaries;
  private final ClusterHostNames hostNames;
  private final QuietLog refusals = new QuietLog(LoggerFactory.getLogger(GuardedRedis.class));
  private final RateLimiter renewals = RateLimiter.create(RENEWALS_A_SECOND_FOR_SOME_MASTERS);
  private volatile @Nullable RedisClusterAsyncCommands<byte[], byte[]> connection;

  GuardedRedis(LettuceConnectionFactory factory, Primaries primaries, ClusterHostNames hostNames) {
    this.factory = factory;
    this.hostNames = hostNames;
    this.primaries = primaries;
  }

  /** Never blocks. Ends within the timeout, and has failed at once if the breaker is open. */
  CompletableFuture<?> call(
      Primary primary,
      Function<RedisClusterAsyncCommands<byte[], byte[]>, CompletionStage<?>> command) {
    var commands = connection;
    if (commands == null || !primary.isUp()) {
      return CompletableFuture.failedFuture(new Bypassed());
    }
    return CompletableFuture.completedFuture(commands)
        .thenCompose(command::apply)
        .whenComplete((reply, failure) -> primary.breaker().called(unfit(primary, failure)));
  }

  /** Connects if need be, and tries every primary. Blocks for a bounded time. */
  synchronized void probe() {
    RedisClusterAsyncCommands<byte[], byte[]> commands;
    try {
      commands = connect();
    } catch (RuntimeException e) {
      primaries.all().forEach(primary -> primary.breaker().probed(e));
      return;
    }
    var probes = primaries.all().stream().map(primary -> probe(primary, commands)).toList();
    long up = probes.stream().filter(CompletableFuture::join).count();
    // A timeout does not end a connection, and one to a demoted server stays open for good.
    if (up == 0 || (up < probes.size() && renewals.tryAcquire())) {
      connection = null;
      factory.resetConnection();
    }
  }

  private CompletableFuture<Boolean> probe(
      Primary primary, RedisClusterAsyncCommands<byte[], byte[]> commands) {
    return Mono.fromCompletionStage(() -> commands.del(primary.rawProbeKeys()))
        .retryWhen(WHILE_CONNECTING)
        .toFuture()
        .handle((reply, failure) -> primary.breaker().probed(unfit(primary, failure)));
  }

  /** Lettuce's own refresh of the slot map would not wait for the nodes' names to be learned. */
  private RedisClusterAsyncCommands<byte[], byte[]> connect() {
    if (factory.getRequiredNativeClient() instanceof RedisClusterClient cluster) {
      if (!primaries.areAllUp()) {
        learnHostNames(List.of());
        cluster.refreshPartitions();
        learnHostNames(cluster.getPartitions());
      }
      primaries.follow(cluster.getPartitions());
    }
    if (connection == null) {
      try (var shared = (LettuceConnection) factory.getConnection()) {
        connection = shared.getNativeConnection();
      }
    }
    return connection;
  }

  private void learnHostNames(Collection<RedisClusterNode> nodes) {
    if (factory.isUseSsl()) {
      var seeds = Objects.requireNonNull(factory.getClusterConfiguration()).getClusterNodes();
      hostNames.learn(
          Stream.concat(
                  nodes.stream().map(node -> node.getUri().getHost()),
                  seeds.stream().map(RedisNode::getRequiredHost))
              .toList());
    }
  }

  /**
   * The failure, if it shows the server or the connection to be of no use. The server's own word
   * opens the breaker at once, since reads go on succeeding on one that takes no writes.
   */
  private @Nullable Throwable unfit(Primary primary, @Nullable Throwable failure) {
    if (failure == null
        || !(Throwables.getRootCause(failure) instanceof RedisCommandExecutionException refusal)) {
      return failure;
    }
    String reply = String.valueOf(refusal.getMessage());
    if (!UNFIT.matcher(reply).lookingAt()) {
      refusals.warn("Redis refused a command", failure);
      return null;
    }
    primary.breaker().open();
    return reply.startsWith("CROSSSLOT") && !factory.isClusterAware()
        ? new IllegalStateException(
            "the server is part of a Cluster: name it in spring.data.redis.cluster.nodes instead")
        : failure;
  }
}
