package org.balanceservice.cache.redis;

import io.lettuce.core.RedisException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Opens spare connections and has Redis end them, so that an outage is not news to the JIT.
 *
 * <p>The JIT leaves out branches that it has never seen taken. The first connection to break would
 * make it discard the code for every Redis call, and compile it again when Redis returns, which is
 * when the cores are needed most.
 */
record Drill(Primary.Address address, Deadline deadline) {
  /** It repeats because only code that is already busy is profiled, and traffic may come late. */
  static final Duration PAUSE = Duration.ofSeconds(30);

  /** Enough to open the spare's breaker and then be refused by it. */
  private static final int FAILING_READS = 5;

  private static final Logger log = LoggerFactory.getLogger(Drill.class);

  /** Blocks for a bounded time, and changes nothing in Redis. */
  void run(String probeKey) {
    try {
      loseSubscription();
      losePipeline(probeKey);
    } catch (RedisException e) {
      log.debug("A drill could not connect to {}", address.name(), e);
    }
  }

  private void loseSubscription() {
    try (var connection = address.subscriber().get()) {
      connection.sync().subscribe(Keys.inbox(0), Keys.inbox(1));
      connection.sync().quit();
    }
  }

  private void losePipeline(String probeKey) {
    var driver = new LettuceDriver(address.commands(), address.keysPerCommand(), () -> {});
    List<String> keys = List.of(probeKey);
    try (var spare = new Pipeline<>("A spare connection to " + address.name(), driver, deadline)) {
      spare.tend(Request.probe(probeKey));
      spare.submit(new Request.Write(List.of(Request.quit(), Request.mget(keys))));
      for (int i = 0; i < FAILING_READS; i++) {
        Request.Read read = new Request.Read(keys);
        spare.submit(read);
        // Waits as RedisCache.get does, so that the JIT sees those same steps fail.
        deadline.await(CompletableFuture.allOf(read.result()));
        var unused = Deadline.now(read.result(), List.of());
      }
    }
  }
}
