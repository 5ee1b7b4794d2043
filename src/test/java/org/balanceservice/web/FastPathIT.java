package org.balanceservice.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.balanceservice.web.Client.newId;
import static org.balanceservice.web.Client.raw;

import com.google.common.collect.Maps;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.balanceservice.testing.Answer;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.ServiceContext;
import org.balanceservice.testing.Setup;
import org.eclipse.jetty.util.thread.Invocable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.jetty.JettyWebServer;
import org.springframework.boot.web.server.context.WebServerApplicationContext;

/** The fast path changes what a read costs, and nothing that a caller or a metric can see. */
class FastPathIT {
  private static final ServiceContext on = Plain.SERVICE;

  @AutoClose
  private static final ServiceContext off =
      Setup.of().set("balance.fast-path", false).start(SeenRequests.class);

  @BeforeAll
  static void fillBoth() {
    for (ServiceContext service : List.of(on, off)) {
      service.awaitHealthy();
      for (String id : List.of("fast:1", "fast@2", "_a+b%7C=~")) {
        service.api().put(id, "12.5").expect(201);
        await().until(() -> service.api().get(id).tier().equals("near"));
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /balance/fast:1                           | Accept: */*                   | 200
          /balance/fast%3A1                         | Accept: text/html             | 200
          /balance/fast:1                           | Cache-Control: max-stale=5    | 200
          /balance/fast:1                           | Range: bytes=0-1              | 200
          /balance/fast:1                           | If-None-Match: "7"            | 200
          /balance/fast:1                           | If-None-Match: "01"           | 200
          /balance/fast:1                           | If-None-Match: 1              | 200
          /balance/fast:1                           | If-None-Match: "1"            | 304
          /balance/fast:1                           | If-None-Match: "7", W/"1",    | 304
          /balance/fast:1                           | If-None-Match: *              | 304
          /balance/_a+b%7C=~                        | Accept: */*                   | 200
          /balance/_a%2Bb%7C%3D%7E                  | Accept: */*                   | 200
          /balance?ids=_a+b%7C=~,_a%2Bb%7C%3D%7E,c+d | Accept: */*                  | 200
          /balance/made-up                          | If-None-Match: *              | 404
          /balance?ids=fast:1                       | If-None-Match: *              | 200
          /balance?ids=fast%402%2Cmade-up,fast:1,fast:1 | Accept: application/json  | 200
          """)
  void bothWaysGiveTheSameStatusHeadersAndBytes(String path, String header, int status) {
    Answer fast = raw(on.port(), "GET " + path, header).expect(status);
    Answer slow = raw(off.port(), "GET " + path, header).expect(status);

    assertThat(on.bean(SeenRequests.class).saw(fast)).isFalse();
    assertThat(off.bean(SeenRequests.class).saw(slow)).isTrue();
    assertThat(fast.body()).isEqualTo(slow.body());
    assertThat(lasting(fast)).isEqualTo(lasting(slow));
  }

  @Test
  void aMissTakesTheFastPathToo() {
    String id = newId();
    Stream.of(on, off).forEach(service -> service.api().put(id, "1").expect(201));

    Answer fast = raw(on.port(), "GET /balance/" + id).expect(200);
    Answer slow = raw(off.port(), "GET /balance/" + id).expect(200);

    assertThat(fast.tier()).isEqualTo("database");
    assertThat(on.bean(SeenRequests.class).saw(fast)).isFalse();
    assertThat(fast.body()).isEqualTo(slow.body());
    assertThat(lasting(fast)).isEqualTo(lasting(slow));
  }

  @Test
  void aCachedReadOffTheFastPathIsAnsweredInOnePass() {
    Answer read = off.api().get("fast:1").expect(200);

    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> off.bean(SeenRequests.class).sawTheEndOf(read));
  }

  @Test
  void anOrdinaryFilterSeesEveryOtherRequest() {
    Api api = on.api();
    String id = newId();
    assertThat(
            List.of(
                api.put(id, "1"),
                api.adjust(id, "-1", "k"),
                api.history(id),
                api.delete(id),
                api.get("-1"),
                api.with("If-Match", "*").get("fast:1"),
                api.send("HEAD", "/balance/fast:1"),
                api.send("GET", "/balance/fast:1?unknown=1"),
                api.send("GET", "/balance?ids=fast:1&unknown=1"),
                api.send("GET", "/admin/status"),
                api.send("GET", "/")))
        .allMatch(on.bean(SeenRequests.class)::saw);
  }

  @Test
  void bothWaysCountInOneSeries() {
    Api api = on.api();
    double before = unchangedReads(api);
    api.with("If-None-Match", "*").get("fast:1").expect(304);
    api.with("If-None-Match", "*").with("If-Match", "*").get("fast:1").expect(304);
    await().until(() -> unchangedReads(api) == before + 2);
  }

  /** Fails if an upgrade of Jetty or Boot puts a handler before ours that needs a thread. */
  @Test
  void jettyRunsTheHandlersOnItsSelector() {
    var context = (WebServerApplicationContext) on.context();
    assertThat(((JettyWebServer) context.getWebServer()).getServer().getInvocationType())
        .isEqualTo(Invocable.InvocationType.NON_BLOCKING);
  }

  @Test
  void aRequestIdIsTakenOrMadeOnEveryKindOfAnswer() {
    for (String request : List.of("GET /balance/fast:1", "PUT /balance/1", "GET /nothing")) {
      assertThat(
              raw(on.port(), request, "X-Request-Id: mine-1").headers().allValues("X-Request-Id"))
          .containsExactly("mine-1");
      assertThat(raw(on.port(), request, "X-Request-Id: a forged line").header("X-Request-Id"))
          .matches("[0-9a-f]{16}");
    }
    assertThat(raw(on.port(), "GET /%zz").header("X-Request-Id")).matches("[0-9a-f]{16}");
  }

  private static double unchangedReads(Api api) {
    List<String> series =
        api.send("GET", "/actuator/prometheus")
            .body()
            .lines()
            .filter(line -> line.startsWith("http_server_requests_seconds_count"))
            .filter(line -> line.contains("status=\"304\""))
            .toList();
    assertThat(series).hasSize(1);
    return Double.parseDouble(series.get(0).substring(series.get(0).lastIndexOf(' ')));
  }

  private static Map<String, List<String>> lasting(Answer answer) {
    return Maps.filterKeys(answer.headers().map(), name -> !name.matches("Date|X-Request-Id"));
  }
}
