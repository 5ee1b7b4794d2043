package org.balanceservice.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import org.balanceservice.testing.Unchecked;

/** An installed JDK. */
record Jdk(Path home, String vendor, String version) {
  static Jdk at(Path home) {
    var release = new Properties();
    Unchecked.run(
        () -> {
          try (var reader = Files.newBufferedReader(home.resolve("release"))) {
            release.load(reader);
          }
        });
    return new Jdk(
        home.toAbsolutePath(),
        release.getProperty("IMPLEMENTOR", "").replace("\"", ""),
        release.getProperty("JAVA_VERSION", "").replace("\"", ""));
  }

  String tool(String name) {
    return home.resolve("bin").resolve(name).toString();
  }

  @Override
  public String toString() {
    return "Java " + version + " (" + vendor + ")";
  }
}
