package org.balanceservice.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.eclipse.jetty.io.AbstractConnection;
import org.eclipse.jetty.io.ByteArrayEndPoint;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ServerThreadsTest {
  private final ServerThreads threads = new ServerThreads(new QueuedThreadPool(20, 4, 1234), 1);
  private final CompletableFuture<Void> mayEnd = new CompletableFuture<>();

  private final class Resumed extends AbstractConnection implements Runnable {
    final CompletableFuture<Thread> ranOn = new CompletableFuture<>();

    Resumed() {
      super(new ByteArrayEndPoint(), threads);
    }

    @Override
    public void run() {
      mayEnd.join();
      ranOn.complete(Thread.currentThread());
    }

    @Override
    public void onFillable() {}
  }

  @BeforeEach
  void start() throws Exception {
    threads.start();
  }

  @AfterEach
  void stop() throws Exception {
    mayEnd.complete(null);
    threads.stop();
  }

  @Test
  void itKeepsTheConfiguredSizes() {
    assertThat(List.of(threads.getMaxThreads(), threads.getMinThreads(), threads.getIdleTimeout()))
        .containsExactly(20, 4, 1234);
  }

  @Test
  void connectionsShareAThreadAndHoldUpNoOtherJob() {
    List<Resumed> connections = Stream.generate(Resumed::new).limit(10).toList();
    connections.forEach(threads::execute);
    threads.execute(() -> mayEnd.complete(null));

    assertThat(
            connections.stream()
                .map(one -> one.ranOn.orTimeout(30, TimeUnit.SECONDS).join())
                .distinct())
        .hasSize(1);
  }
}
