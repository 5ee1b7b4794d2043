package org.balanceservice.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.faults.Patience.eventually;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.HashMultiset;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.balanceservice.testing.Answer;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.Ports;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.ServiceProcess;
import org.balanceservice.testing.Setup;
import org.balanceservice.testing.TestDatabase;
import org.balanceservice.testing.Unchecked;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** More callers than a small heap could serve at once. It runs the jar, for a heap of its own. */
class CrowdIT {
  private static final String KEY = "the-key-of-this-test-and-of-no-other";
  private static final int WRITERS = 10_000;

  @AutoClose private static final TestDatabase database = PostgresServer.shared().newDatabase();

  @AutoClose
  private static final ServiceProcess service =
      Setup.of(database)
          .set("server.address", Ports.HOST)
          .set("balance.api-keys.admin", KEY)
          .set("balance.lease", "10s")
          // Fewer than the places that pages have in a usual pool.
          .set("server.jetty.threads.max", "30")
          // So that this heap admits all the writers' connections.
          .set("server.max-http-request-header-size", "24KB")
          .startProcess("-Xmx256m");

  private final Api api = service.api().withKey(KEY);
  private final List<Socket> crowd = new ArrayList<>();

  @AfterEach
  void disperse() throws IOException {
    for (Socket caller : crowd) {
      caller.close();
    }
    assertThat(service.process().output()).doesNotContain("OutOfMemoryError");
  }

  /** Each kind outnumbers both the threads and the places for writes. */
  @Test
  void callersWhoStopHalfwayThroughABodyHoldNoThreadAndNoPlace() throws IOException {
    for (int i = 0; i < 600; i++) {
      send(connect(), head("PUT /balance/slow", KEY, 13) + "{\"bal");
      send(connect(), head("PUT /balance/slow", "wrong", 13) + "{\"bal");
      send(connect(), head("POST /admin/import", "wrong", 13) + "accou");
    }
    api.send("GET", "/actuator/health/liveness").expect(200);
    api.put("quick", "1").expect(201);
    api.history("quick").expect(200);

    // So the others were not served by cutting these off.
    send(crowd.get(0), "ance\":1}");
    assertThat(status(crowd.get(0))).isEqualTo(201);
  }

  @Test
  void callersWhoNeverReadALongPageHoldOnlyAFewThreads() throws IOException {
    // More than a socket's buffers take.
    String pages = head("GET /swagger-ui/swagger-ui-bundle.js", "none", 0).repeat(10);
    for (int i = 0; i < 250; i++) {
      send(connect(), pages);
    }
    eventually("pages are shed").until(() -> api.send("HEAD", "/console/main.js").status() == 503);
    api.send("GET", "/actuator/health/liveness").expect(200);
    api.put("reader", "1").expect(201);
    api.history("reader").expect(200);
  }

  @Test
  void largeBodiesThatNeverEndFillNoHeapAndLeaveRoomForUsualOnes() throws IOException {
    String nearlyAll = head("PUT /balance/large", "wrong", 1 << 20) + " ".repeat(1_000_000);
    for (int i = 0; i < 300; i++) {
      send(connect(), nearlyAll);
    }
    assertThat(status(crowd.get(299))).isEqualTo(503);
    api.put("usual", "1").expect(201);
  }

  @Test
  void tenThousandWritersAreShedWhileCachedReadsGoOnAndThenAllIsWell() throws IOException {
    api.put("cached", "7").expect(201);
    api.put("hot", "0").expect(201);
    eventually("it is cached").until(() -> api.get("cached").tier().equals("near"));
    for (int i = 0; i < WRITERS; i++) {
      connect();
    }
    var statuses = HashMultiset.<Integer>create();
    var reads = new AtomicInteger();
    var reader =
        new Repeating(
            1,
            n -> {
              assertThat(api.get("cached").expect(200).balance()).isEqualTo("7.00");
              reads.incrementAndGet();
              Unchecked.sleep(Duration.ofMillis(5));
            });
    try (reader) {
      // Behind a lock no write can finish, however fast this machine is.
      try (var lock = HeldLock.onAllAccounts(database)) {
        creditFromAll();
        lock.awaitWaiters();
        api.send("GET", "/actuator/health/liveness").expect(200);
        assertThat(status(crowd.get(WRITERS - 1))).isEqualTo(503);
      }
      for (Socket writer : crowd.subList(0, WRITERS - 1)) {
        statuses.add(status(writer));
      }
    }

    assertThat(statuses.elementSet()).contains(503).isSubsetOf(200, 503);
    assertThat(reads.get()).isPositive();
    eventually("writes succeed").until(() -> api.adjust("hot", "1", "after").status() == 200);
    assertThat(api.get("hot").balance()).isEqualTo(statuses.count(200) + 1 + ".00");
  }

  @Test
  void aFloodOfBatchesIsShedWhileSingleWritesGoOnAndEachAppliedOperationCounts() {
    api.put("metered", "0").expect(201);
    var statuses = ConcurrentHashMultiset.<Integer>create();
    var credits = new AtomicInteger();
    long lapses = api.count("/lease/lapses");
    var flood =
        new Repeating(
            24,
            n -> {
              String operations =
                  Stream.generate(
                          () ->
                              "{\"adjustment\":{\"accountId\":\"metered\",\"amount\":1,\"idempotencyKey\":\"%s\"}}"
                                  .formatted(UUID.randomUUID()))
                      .limit(5000)
                      .collect(Collectors.joining(","));
              Answer answer = api.send("POST", "/batch", "{\"operations\":[" + operations + "]}");
              answer
                  .json()
                  .path("results")
                  .forEach(
                      result -> credits.addAndGet(result.path("status").asInt() == 200 ? 1 : 0));
              statuses.add(answer.status());
              if (answer.status() == 503) {
                Unchecked.sleep(Duration.ofMillis(300));
              }
            });
    try (flood) {
      eventually("batches are shed").until(() -> statuses.contains(503));
      for (int i = 0; i < 5 || !statuses.contains(200); i++) {
        api.put("beside-" + i, "1").expect(201);
      }
    }

    assertThat(statuses.elementSet()).containsOnly(200, 503);
    assertThat(api.get("metered").balance()).isEqualTo(credits + ".00");
    assertThat(api.count("/lease/lapses")).isEqualTo(lapses);
  }

  private void creditFromAll() throws IOException {
    for (int i = 0; i < crowd.size(); i++) {
      String request = "POST /balance/hot/adjustments";
      String key = "Idempotency-Key: " + i + "\r\n";
      send(crowd.get(i), head(request, KEY, 12).replace("Host:", key + "Host:") + "{\"amount\":1}");
    }
  }

  private Socket connect() throws IOException {
    var caller = new Socket(InetAddress.getLoopbackAddress(), service.port());
    crowd.add(caller);
    caller.setSoTimeout(120_000);
    return caller;
  }

  private static String head(String request, String key, int length) {
    return "%s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n"
        .formatted(request, key, length);
  }

  private static void send(Socket caller, String text) throws IOException {
    caller.getOutputStream().write(text.getBytes(StandardCharsets.ISO_8859_1));
  }

  private static int status(Socket caller) throws IOException {
    byte[] line = caller.getInputStream().readNBytes("HTTP/1.1 200".length());
    return Integer.parseInt(new String(line, StandardCharsets.ISO_8859_1).substring(9));
  }
}
