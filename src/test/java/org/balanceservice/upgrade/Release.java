package org.balanceservice.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.balanceservice.testing.Answer;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.Cleanup;
import org.balanceservice.testing.Dependency;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.Setup;
import org.balanceservice.testing.TestDatabase;
import org.balanceservice.testing.Unchecked;
import org.springframework.core.io.ClassPathResource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What a release stored and answered. The README in its folder says how. */
public enum Release {
  FORMAT_1("format-1/", "database.sql"),
  FORMAT_2("format-2/", "database.sql.gz");

  private final String folder;
  private final String dump;

  Release(String folder, String dump) {
    this.folder = folder;
    this.dump = dump;
  }

  /** One request to the release, and its answer. */
  record Exchange(
      String caller,
      String method,
      String path,
      String body,
      String key,
      String ifMatch,
      int status,
      JsonNode answer) {

    Answer repeat(Api api, String spellingOfKey) {
      Api keyed = spellingOfKey == null ? api : api.with("Idempotency-Key", spellingOfKey);
      Api client = ifMatch == null ? keyed : keyed.with("If-Match", ifMatch);
      return body == null ? client.send(method, path) : client.send(method, path, body);
    }

    /** The key as an IETF structured string, or bare if it was sent as one. */
    String otherSpelling() {
      return key.startsWith("\"")
          ? key.substring(1, key.length() - 1).replaceAll("\\\\(.)", "$1")
          : "\"" + key + "\"";
    }

    boolean isSameRequestAs(Exchange other) {
      return path.equals(other.path) && List.of(key, otherSpelling()).contains(other.key);
    }
  }

  /** A new database on this server, as the release left it. */
  public TestDatabase onPostgres(PostgresServer server) {
    TestDatabase database = server.newDatabase();
    database.sql().execute(new String(bytes("postgresql/" + dump), UTF_8));
    return database;
  }

  Dependency onH2() {
    Path directory = Cleanup.temporaryDirectory("h2");
    Unchecked.run(
        () -> Files.write(directory.resolve("balance.mv.db"), bytes("h2/balance.mv.db.gz")));
    return Setup.h2In(directory);
  }

  List<Exchange> exchanges(String name) {
    return lines(name, Exchange.class);
  }

  /** A file with one JSON value on each line. */
  <V> List<V> lines(String name, Class<V> type) {
    return new String(bytes(name), UTF_8)
        .lines()
        .map(line -> JsonMapper.shared().readValue(line, type))
        .toList();
  }

  private byte[] bytes(String name) {
    return Unchecked.get(
        () -> {
          try (InputStream file =
              new ClassPathResource("upgrade/" + folder + name).getInputStream()) {
            return (name.endsWith(".gz") ? new GZIPInputStream(file) : file).readAllBytes();
          }
        });
  }
}
