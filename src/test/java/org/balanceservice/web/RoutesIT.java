package org.balanceservice.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.web.Client.refused;

import java.io.IOException;
import java.util.List;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.Ports;
import org.balanceservice.testing.ServiceContext;
import org.balanceservice.testing.Setup;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** A route is known by its whole path, whatever an account or the context path is called. */
class RoutesIT {
  private static final Setup SETUP =
      Setup.of()
          .set("balance.fast-path", false)
          .set("management.endpoint.health.probes.add-additional-paths", true);

  private static final List<ServiceContext> SERVICES =
      List.of(
          SETUP.start(HeldRequests.class),
          SETUP
              .set("server.servlet.context-path", "/balance/swagger-ui/actuator")
              .set("management.server.port", Ports.free())
              .start(HeldRequests.class));

  @AfterAll
  static void stop() {
    SERVICES.forEach(ServiceContext::close);
  }

  @ParameterizedTest(autoCloseArguments = false)
  @FieldSource("SERVICES")
  void listsShareTheirPlacesWithNoOtherRead(ServiceContext service) throws IOException {
    Api api = service.api();
    HeldRequests.during(
        service,
        64,
        "/balance/anyone/history",
        () -> {
          assertShed(
              api,
              "/balance/actuator/history",
              "/balance/console/statement",
              "/balance/swagger-ui/holds",
              "/accounts",
              "/admin/export");
          for (String id : List.of("history", "statement", "holds", "accounts", "export")) {
            refused(api.get(id), Problem.ACCOUNT_NOT_FOUND);
          }
          api.send("GET", "/console/main.js").expect(200);
        });
  }

  @ParameterizedTest(autoCloseArguments = false)
  @FieldSource("SERVICES")
  void onlyProbesMetricsAndTheStatusNeedNoPlace(ServiceContext service) throws IOException {
    Api api = service.api();
    HeldRequests.during(
        service,
        Admission.MAX_INSIDE,
        "/balance/anyone",
        () -> {
          assertShed(api, "/balance/actuator", "/balance/admin/status", "/holds/actuator/health");
          api.status();
          api.send("GET", "/readyz").expect(200);
          service.management().send("GET", "/actuator/health/liveness").expect(200);
          service.management().send("GET", "/actuator/prometheus").expect(200);
        });
  }

  @ParameterizedTest(autoCloseArguments = false)
  @FieldSource("SERVICES")
  void onlyTheApiPageMayUseInlineStyles(ServiceContext service) {
    for (String page : List.of("/", "/console/main.js", "/console/swagger-ui.js")) {
      assertThat(policy(service, page)).as(page).doesNotContain("unsafe-inline");
    }
    assertThat(policy(service, "/swagger-ui/index.html")).contains("unsafe-inline");
  }

  @ParameterizedTest(autoCloseArguments = false)
  @FieldSource("SERVICES")
  void onlyAPathToAnAccountIsToldThatItsIdIsAtFault(ServiceContext service) {
    refused(service.api().send("GET", "/admin/status/"), Problem.NOT_FOUND);
    refused(service.api().send("GET", "/console/balance/"), Problem.NOT_FOUND);
    refused(service.api().send("GET", "/admin/status;x"), Problem.MALFORMED_REQUEST);
    refused(service.api().get(""), Problem.INVALID_ACCOUNT_ID);
    refused(service.api().get("a;b"), Problem.INVALID_ACCOUNT_ID);
  }

  @Test
  void onlyTheImportMaySendALargeBody() {
    String large = " ".repeat((1 << 20) + 1);
    String file = "accountId,balance\nlarge,1" + "\n".repeat(large.length());
    Api api = SERVICES.get(1).api();
    refused(api.send("POST", "/holds/admin/import", large), Problem.TOO_LARGE);
    api.send("POST", "/admin/import", file).expect(200);
  }

  private static void assertShed(Api api, String... paths) {
    Together.send(paths.length, n -> api.send("GET", paths[n]))
        .forEach(answer -> refused(answer, Problem.OVERLOADED));
  }

  private static String policy(ServiceContext service, String page) {
    return service.api().send("GET", page).header("Content-Security-Policy");
  }
}
