package org.balanceservice.cache.redis;

import com.google.common.collect.Lists;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.protocol.AsyncCommand;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One server that takes writes: the only one, the one that Sentinel names, or a Cluster master. */
final class Primary implements AutoCloseable {
  /**
   * How to reach a primary.
   *
   * @param keysPerCommand 1 in a Cluster, where a command can't span slots
   */
  record Address(
      String name,
      Supplier<StatefulRedisConnection<String, String>> commands,
      Supplier<StatefulRedisPubSubConnection<String, String>> subscriber,
      int keysPerCommand) {}

  private final Address address;
  private final Pipeline<?, Request> pipeline;
  private final Drill drill;
  private volatile String probeKey = Keys.probe(0);

  /**
   * @param onMoved told when the server says that a key belongs to another
   */
  Primary(Address address, Deadline deadline, Runnable onMoved) {
    this.address = address;
    pipeline =
        new Pipeline<>(
            address.name(),
            new LettuceDriver(address.commands(), address.keysPerCommand(), onMoved),
            deadline);
    drill = new Drill(address, deadline);
  }

  CompletableFuture<List<@Nullable String>> get(List<String> keys) {
    Request.Read read = new Request.Read(keys);
    pipeline.submit(read);
    return read.result();
  }

  CompletableFuture<Void> delete(List<String> keys) {
    List<AsyncCommand<String, String, ?>> commands = new ArrayList<>(1);
    Lists.partition(keys, address.keysPerCommand())
        .forEach(some -> commands.add(Request.del(some)));
    return write(commands);
  }

  /** Takes at least one command. */
  CompletableFuture<Void> write(List<AsyncCommand<String, String, ?>> commands) {
    Request.Write write = new Request.Write(commands);
    pipeline.submit(write);
    return write.result();
  }

  /** Opens a new connection. Blocks. */
  StatefulRedisPubSubConnection<String, String> connectSubscriber() {
    return address.subscriber().get();
  }

  boolean isUp() {
    return pipeline.isUp();
  }

  CircuitBreaker.State breaker() {
    return pipeline.state();
  }

  /** A key that this server owns and nobody stores. */
  String probeKey() {
    return probeKey;
  }

  void probeWith(String key) {
    probeKey = key;
  }

  void tend() {
    pipeline.tend(Request.probe(probeKey));
  }

  void drill() {
    if (isUp()) {
      drill.run(probeKey);
    }
  }

  @Override
  public void close() {
    pipeline.close();
  }
}
