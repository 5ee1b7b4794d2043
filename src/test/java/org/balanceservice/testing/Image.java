package org.balanceservice.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Suppliers;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.json.JsonMapper;

/** The Dockerfile's Java commands, run with this JDK in a folder that stands for the image. */
public record Image(Path folder) {
  private static final Supplier<Image> SHARED =
      Suppliers.memoize(() -> Unchecked.get(Image::findOrBuild));

  /** The one image of all test JVMs. Building it takes two starts, and halves each later one. */
  public static Image shared() {
    return SHARED.get();
  }

  /** The lock's file says which jar and JDK the image was built from. */
  private static Image findOrBuild() throws IOException {
    var image = new Image(Path.of("target/image").toAbsolutePath());
    Path jar = Path.of("target/balance-service.jar").toAbsolutePath();
    String origin = Files.getLastModifiedTime(jar) + " " + Runtime.version();
    try (var built = new RandomAccessFile("target/image.lock", "rw")) {
      built.getChannel().lock();
      if (!origin.equals(built.readLine())) {
        built.setLength(0);
        FileSystemUtils.deleteRecursively(image.folder);
        Files.createDirectory(image.folder);
        image.build(jar.toString());
        built.writeBytes(origin);
      }
    }
    return image;
  }

  /** Extracts the packaged jar and makes the training run. */
  private void build(String jar) {
    List<String> extract =
        List.of("java", "-Djarmode=tools", "-jar", jar, "extract", "--force", "--destination", ".");
    for (List<String> step : List.of(extract, command("RUN"))) {
      ChildProcess process = run(step, Map.of());
      assertThat(process.awaitExit()).as(process::output).isZero();
    }
  }

  /** The arguments of the last instruction of this name. */
  public static String instruction(String name) {
    String dockerfile =
        Unchecked.get(() -> Files.readString(Path.of("src/main/docker/Dockerfile")));
    return dockerfile
        .replace("\\\n", "")
        .lines()
        .filter(line -> line.startsWith(name + " "))
        .reduce((earlier, later) -> later)
        .orElseThrow()
        .substring(name.length() + 1);
  }

  /** The command of an instruction in exec form. */
  public static List<String> command(String name) {
    String arguments = instruction(name);
    String array = arguments.substring(arguments.indexOf('['));
    return List.of(JsonMapper.shared().readValue(array, String[].class));
  }

  /** Starts the entry point with the image's variables and these, and no others. */
  public ChildProcess start(Map<String, String> environment) {
    String[] own = instruction("ENV").split("=", 2);
    var all = new TreeMap<>(environment);
    all.putIfAbsent(own[0], own[1]);
    return run(command("ENTRYPOINT"), all);
  }

  /** The names in the folder, less the processes' own output. */
  public List<String> files() {
    return List.of(folder.toFile().list((parent, name) -> !name.startsWith("output-")));
  }

  /** The arguments of {@code java} that run the service from any directory. */
  List<String> program() {
    return List.of(
        "-XX:SharedArchiveFile=" + folder.resolve("balance-service.jsa"),
        "-jar",
        folder.resolve("balance-service.jar").toString());
  }

  private ChildProcess run(List<String> command, Map<String, String> environment) {
    var line = new ArrayList<>(List.of("env", "-i"));
    environment.forEach((name, value) -> line.add(name + "=" + value));
    line.addAll(List.of(ChildProcess.jdkTool(command.get(0)), "-XX:TieredStopAtLevel=1"));
    line.addAll(command.subList(1, command.size()));
    return ChildProcess.start(folder, line);
  }
}
