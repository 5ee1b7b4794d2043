package org.balanceservice.testing;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** An instance run as the image runs it, in a directory of its own, so that it can be signalled. */
public final class ServiceProcess implements Instance {
  /** For a quick start. Options given by the caller come later, and so win. */
  private static final List<String> QUICK_START =
      List.of(
          "-XX:TieredStopAtLevel=1",
          "-XX:ReservedCodeCacheSize=256m",
          "-XX:+UseSerialGC",
          "-XX:MetaspaceSize=256m",
          "-Xms256m",
          "-Xmx512m");

  private final Setup setup;
  private final Path directory = Cleanup.temporaryDirectory("service");
  private final List<String> command = new ArrayList<>();
  private volatile ChildProcess process;

  ServiceProcess(Setup setup, List<String> jvmOptions) {
    this.setup = setup;
    command.add(ChildProcess.jdkTool("java"));
    command.addAll(QUICK_START);
    command.add("-Djava.io.tmpdir=" + directory);
    command.addAll(jvmOptions);
    command.addAll(Image.shared().program());
    command.addAll(setup.arguments());
    process = ChildProcess.start(directory, command);
  }

  @Override
  public int port() {
    return setup.port();
  }

  @Override
  public Api api() {
    return setup.api();
  }

  /** A client for the probes and the metrics, on their own port if they have one. */
  public Api management() {
    return setup.management();
  }

  /** Its working directory. With no datasource set, H2 is under {@code data} here. */
  public Path directory() {
    return directory;
  }

  /** The current process: to kill, freeze, thaw or terminate, and for its output. */
  public ChildProcess process() {
    return process;
  }

  public ServiceProcess awaitReady() {
    process.awaitReady(management()::isReady);
    return this;
  }

  /** Kills it if it runs, starts it with the same port and directory, and waits until ready. */
  public void restart() {
    process.kill();
    process = ChildProcess.start(directory, command);
    awaitReady();
  }

  /** Ends it with SIGKILL. */
  @Override
  public void close() {
    process.kill();
  }
}
