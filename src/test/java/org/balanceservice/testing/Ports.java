package org.balanceservice.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Free loopback ports. They lie below the range that the system gives to outgoing connections,
 * which could otherwise take a server's port while a test has it stopped.
 */
public final class Ports {
  public static final String HOST = "127.0.0.1";

  /** A Redis Cluster node also listens this far above its port. */
  private static final int CLUSTER_BUS_OFFSET = 10_000;

  private static final Set<Integer> GIVEN = ConcurrentHashMap.newKeySet();

  /** Four JVMs may run tests at once, and none knows which ports the others were given. */
  private static final int FIRST = 10_000 + Integer.getInteger("test.fork", 0) % 4 * 2_500;

  private Ports() {}

  /** A port that is free now and that this JVM has not been given before. */
  public static int free() {
    for (int attempt = 0; attempt < 1000; attempt++) {
      int port = ThreadLocalRandom.current().nextInt(FIRST, FIRST + 2_500);
      if (GIVEN.add(port) && isFree(port) && isFree(port + CLUSTER_BUS_OFFSET)) {
        return port;
      }
    }
    throw new IllegalStateException("No free port from " + FIRST);
  }

  private static boolean isFree(int port) {
    try (var socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return socket.isBound();
    } catch (IOException e) {
      return false;
    }
  }
}
