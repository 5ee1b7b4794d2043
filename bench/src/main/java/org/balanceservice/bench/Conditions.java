package org.balanceservice.bench;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.balanceservice.testing.TestDatabase;
import org.balanceservice.testing.Unchecked;

/** What the figures were measured on: hardware, software, load and command, a line each. */
final class Conditions {
  private Conditions() {}

  static List<String> of(Lab lab, Options options, String... arguments) {
    var system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    String processors = Unchecked.get(() -> Files.readString(Path.of("/proc/cpuinfo")));
    String postgres =
        new TestDatabase(lab.postgres, "postgres")
            .sql()
            .queryForObject(
                "select current_setting('server_version') || ' with fsync ' || current_setting('fsync')",
                String.class);
    return List.of(
        "%d cores (%s) and %.0f GiB, shared by the servers and wrk"
            .formatted(
                system.getAvailableProcessors(),
                field(processors, "model name").orElse(system.getArch()),
                system.getTotalMemorySize() / Math.pow(2, 30)),
        "%s with -Xmx%s, PostgreSQL %s, Redis %s, Kafka %s"
            .formatted(
                lab.jdk,
                Lab.HEAP,
                postgres,
                field(lab.redis.commands().info("server"), "redis_version").orElseThrow(),
                options.kafka ? "on" : "off except in the Redis outages"),
        "%,d accounts, skewed ids, %d connections; medians of %d runs of %d s"
            .formatted(options.accounts, options.connections, options.rounds, options.seconds),
        "`" + ("bench/run " + String.join(" ", arguments)).strip() + "`");
  }

  private static Optional<String> field(String lines, String name) {
    return lines
        .lines()
        .filter(line -> line.startsWith(name))
        .map(line -> line.substring(line.indexOf(':') + 1).strip())
        .findFirst();
  }
}
