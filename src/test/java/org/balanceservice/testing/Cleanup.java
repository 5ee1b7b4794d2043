package org.balanceservice.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.springframework.util.FileSystemUtils;

/** Closes what is still open when the JVM ends, newest first. */
public final class Cleanup {
  private static final Deque<AutoCloseable> OPEN = new ConcurrentLinkedDeque<>();

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(Cleanup::closeAll, "test-cleanup"));
  }

  private Cleanup() {}

  /** Closes the resource at exit, unless {@link #forget} is called first. */
  public static <T extends AutoCloseable> T atExit(T resource) {
    OPEN.push(resource);
    return resource;
  }

  static void forget(AutoCloseable resource) {
    OPEN.remove(resource);
  }

  /** A new directory that is deleted at exit. */
  public static Path temporaryDirectory(String purpose) {
    try {
      Path directory = Files.createTempDirectory("balance-" + purpose + "-");
      atExit(() -> FileSystemUtils.deleteRecursively(directory));
      return directory;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void closeAll() {
    for (AutoCloseable resource = OPEN.poll(); resource != null; resource = OPEN.poll()) {
      try {
        resource.close();
      } catch (Exception e) {
        System.err.println("Could not close " + resource + ": " + e);
      }
    }
  }
}
