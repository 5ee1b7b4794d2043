package org.balanceservice.web;

import com.google.common.util.concurrent.MoreExecutors;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/**
 * Jetty's thread pool, with a cheaper way back to a connection whose answer was sent from another
 * thread. Jetty hands each such connection to the pool, to look for its next request. That never
 * blocks here, and costs less than waking a thread does. So they queue up, and share one thread.
 */
final class ServerThreads extends QueuedThreadPool {
  private final List<Executor> queues;

  /** With the sizes of the pool that Boot has made from its settings. */
  ServerThreads(QueuedThreadPool configured, int queueCount) {
    super(configured.getMaxThreads(), configured.getMinThreads(), configured.getIdleTimeout());
    queues =
        Stream.generate(() -> MoreExecutors.newSequentialExecutor(super::execute))
            .limit(queueCount)
            .toList();
  }

  @Override
  public void execute(Runnable job) {
    if (job instanceof Connection) {
      queues.get(Math.floorMod(job.hashCode(), queues.size())).execute(job);
    } else {
      super.execute(job);
    }
  }
}
