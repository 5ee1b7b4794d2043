package org.balanceservice.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.platform.Tour.patiently;
import static org.balanceservice.web.Client.open;
import static org.balanceservice.web.Client.refused;

import java.io.ByteArrayInputStream;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.SubmissionPublisher;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.platform.Tour;
import org.balanceservice.testing.Answer;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.Certificate;
import org.balanceservice.testing.ServiceContext;
import org.balanceservice.testing.Setup;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** HTTP/2, in clear text and over TLS. */
class Http2IT {
  private static final Certificate certificate = Certificate.create();
  private static final Setup SETUP = Setup.of().set("server.http2.enabled", true);
  private static final ServiceContext CLEAR = SETUP.start(SeenRequests.class);

  private static final List<ServiceContext> SERVICES =
      List.of(
          CLEAR,
          SETUP
              .set("server.ssl.certificate", certificate.certificate())
              .set("server.ssl.certificate-private-key", certificate.key())
              .start(SeenRequests.class));

  @AfterAll
  static void stop() {
    SERVICES.forEach(ServiceContext::close);
  }

  @ParameterizedTest(autoCloseArguments = false)
  @FieldSource("SERVICES")
  void everyKindOfRequestWorksBesideHttp1(ServiceContext service) {
    Tour.take(service.api().overHttp2(), service.api().overHttp2());
    service.api().get("buyer").expect(200);
  }

  @ParameterizedTest(autoCloseArguments = false)
  @FieldSource("SERVICES")
  void theFastPathAnswersAsTheControllerDoes(ServiceContext service) {
    Api api = service.api().overHttp2();
    SeenRequests filter = service.bean(SeenRequests.class);
    String id = open(api, "5");
    Answer fast = patiently().until(() -> api.get(id), answer -> answer.tier().equals("near"));
    Answer slow = api.get("%%%02X".formatted((int) id.charAt(0)) + id.substring(1) + "?");

    assertThat(filter.saw(fast)).isFalse();
    assertThat(filter.saw(slow)).isTrue();
    assertThat(fast.expect(200).body()).isEqualTo(slow.body());
    for (String header : List.of("ETag", "Content-Type", "Cache-Control", "X-Cache")) {
      assertThat(fast.header(header)).isNotNull().isEqualTo(slow.header(header));
    }
    api.with("If-None-Match", fast.header("ETag")).get(id).expect(304);
    assertThat(Together.send(50, n -> api.batch(id))).extracting(Answer::status).containsOnly(200);
    api.batch(Collections.nCopies(100, "%78".repeat(128)).toArray(String[]::new)).expect(200);
  }

  @ParameterizedTest(autoCloseArguments = false)
  @FieldSource("SERVICES")
  void aBodyThatNoHeaderAnnouncesIsReadAndBounded(ServiceContext service) {
    Api api = service.api().overHttp2();
    String id = open(api, "5");
    String path = "/balance/" + id;
    assertThat(api.send("PUT", path, unmeasured("{\"balance\":6}")).expect(200).balance())
        .isEqualTo("6.00");
    refused(api.send("DELETE", path, unmeasured("{\"balance\":6}")), Problem.UNKNOWN_FIELD);
    refused(api.send("PUT", path, unmeasured(" ".repeat((1 << 20) + 1))), Problem.TOO_LARGE);
  }

  @ParameterizedTest(autoCloseArguments = false)
  @FieldSource("SERVICES")
  void withNoKeysOnlyLocalCallersAreServed(ServiceContext service) {
    Api api = service.api().overHttp2();
    api.with("Origin", api.uri("").toString()).batch("1").expect(200);
    refused(api.with("Origin", "https://example.test").batch("1"), Problem.LOOPBACK_ONLY);
    refused(api.with("Via", "2 proxy").batch("1"), Problem.LOOPBACK_ONLY);
  }

  /** A header limit this large leaves the heap room for only a few requests. */
  @Test
  void requestsOnOneConnectionAreBoundedAsConnectionsAre() throws Exception {
    Setup setup =
        SETUP
            .set("server.max-http-request-header-size", "8MB")
            .set("server.jetty.max-connections", 100);
    try (var service = setup.startProcess("-Xmx256m");
        var neverEnding = new SubmissionPublisher<ByteBuffer>()) {
      HttpClient client = HttpClient.newHttpClient();
      var probe = HttpRequest.newBuilder(service.api().uri("/actuator/health/liveness")).build();
      client.send(probe, BodyHandlers.discarding());
      var write =
          HttpRequest.newBuilder(service.api().uri("/balance/slow"))
              .PUT(BodyPublishers.fromPublisher(neverEnding))
              .build();
      for (int i = 0; i < 40; i++) {
        var unused = client.sendAsync(write, BodyHandlers.discarding());
      }

      Api other = service.api().overHttp2();
      patiently()
          .until(
              () -> {
                // A quick write may have had the last place when the slow ones arrived.
                var unused = client.sendAsync(write, BodyHandlers.discarding());
                return other.put("quick", "1").status() == 503;
              });
      assertThat(client.send(probe, BodyHandlers.discarding()).statusCode()).isEqualTo(200);
      neverEnding.close();
      patiently().until(() -> other.put("quick", "1").status() != 503);
    }
  }

  private static BodyPublisher unmeasured(String body) {
    byte[] bytes = body.getBytes(StandardCharsets.UTF_8);
    return BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(bytes));
  }
}
