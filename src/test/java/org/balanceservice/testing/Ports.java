package org.balanceservice.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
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

  private static final int FIRST = 10_000;

  /** Several JVMs run tests at once. Each locks this file's byte for a port until it exits. */
  private static final FileChannel CLAIMS =
      Unchecked.get(
          () ->
              FileChannel.open(
                  Path.of(
                      System.getProperty("java.io.tmpdir"),
                      "balance-ports-" + System.getProperty("user.name")),
                  StandardOpenOption.CREATE,
                  StandardOpenOption.WRITE));

  private Ports() {}

  /** A port that is free now and that no running JVM has been given before. */
  public static int free() {
    for (int attempt = 0; attempt < 1000; attempt++) {
      int port = ThreadLocalRandom.current().nextInt(FIRST, FIRST + CLUSTER_BUS_OFFSET);
      if (claim(port) && isFree(port) && isFree(port + CLUSTER_BUS_OFFSET)) {
        return port;
      }
    }
    throw new IllegalStateException("No free port from " + FIRST);
  }

  private static boolean claim(int port) {
    return GIVEN.add(port) && Unchecked.get(() -> CLAIMS.tryLock(port, 1, false)) != null;
  }

  private static boolean isFree(int port) {
    try (var socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return socket.isBound();
    } catch (IOException e) {
      return false;
    }
  }
}
