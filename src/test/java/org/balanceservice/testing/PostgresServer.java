package org.balanceservice.testing;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.util.FileSystemUtils;

/** A real PostgreSQL that syncs each commit, as one in production does. */
public final class PostgresServer implements AutoCloseable {
  public static final String USER = "postgres";
  public static final String PASSWORD = "postgres";
  static final int MAX_CONNECTIONS = 300;

  private static PostgresServer shared;

  private final int port = Ports.free();
  private final AtomicInteger databases = new AtomicInteger();
  private final Path directory = Cleanup.temporaryDirectory("postgres");
  private EmbeddedPostgres running;

  private PostgresServer() {}

  /** The JVM's one server, for tests that do it no harm. Don't stop or close it. */
  public static synchronized PostgresServer shared() {
    if (shared == null && Containers.ENABLED) {
      var server = new PostgresServer();
      Containers.startPostgres(server.port);
      shared = server;
    } else if (shared == null) {
      shared = start();
    }
    return shared;
  }

  /** A local server of the caller's own. */
  public static PostgresServer start() {
    var server = unstarted();
    server.restart();
    return server;
  }

  /** A port and an empty directory, for {@link #switchOverTo}. */
  public static PostgresServer unstarted() {
    return Cleanup.atExit(new PostgresServer());
  }

  /** Makes the other server the primary. This one returns as a standby that falls behind it. */
  public synchronized void switchOverTo(PostgresServer successor) {
    stop();
    Unchecked.run(
        () -> {
          FileSystemUtils.copyRecursively(directory, successor.directory);
          Files.createFile(directory.resolve("standby.signal"));
        });
    restart();
    successor.restart();
  }

  public int port() {
    return port;
  }

  /** A new, empty database. */
  public TestDatabase newDatabase() {
    String name = "balance_" + databases.incrementAndGet();
    administer("create database " + name);
    return new TestDatabase(this, name);
  }

  /** A copy of a database to which nothing is connected, as a backup would hold it. */
  public TestDatabase copyOf(TestDatabase original) {
    String name = "balance_" + databases.incrementAndGet();
    administer("create database " + name + " template " + original.name());
    return new TestDatabase(this, name);
  }

  void administer(String statement) {
    new TestDatabase(this, "postgres").sql().execute(statement);
  }

  /** Shuts down in fast mode, which breaks off running queries and keeps the data. */
  public synchronized void stop() {
    if (running != null) {
      Unchecked.run(running::close);
      running = null;
    }
  }

  /** Stops it if it runs, and starts it with the same port and data. */
  public synchronized void restart() {
    stop();
    var builder =
        EmbeddedPostgres.builder()
            .setPort(port)
            .setDataDirectory(directory)
            .setCleanDataDirectory(false)
            .setRegisterShutdownHook(false)
            .setPGStartupWait(Duration.ofMinutes(2))
            .setServerConfig("listen_addresses", Ports.HOST)
            .setServerConfig("max_connections", String.valueOf(MAX_CONNECTIONS))
            .setServerConfig("fsync", "on")
            .setServerConfig("synchronous_commit", "on");
    running = Unchecked.get(builder::start);
  }

  @Override
  public void close() {
    stop();
    Cleanup.forget(this);
  }
}
