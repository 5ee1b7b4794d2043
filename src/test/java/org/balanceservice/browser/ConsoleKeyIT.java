package org.balanceservice.browser;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.UUID;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.Instance;
import org.balanceservice.testing.Setup;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

class ConsoleKeyIT {
  private static final String READ_KEY = UUID.randomUUID().toString();
  private static final String WRITE_KEY = UUID.randomUUID().toString();
  private static final String ADJUST_KEY = UUID.randomUUID().toString();

  private static Instance service;

  private final Balancer balancer = new Balancer(service);
  private final ConsolePage page = new ConsolePage(balancer.console());

  @BeforeAll
  static void startService() {
    service =
        Setup.of()
            .set("server.servlet.context-path", "/ledger")
            .set("balance.api-keys.read", READ_KEY)
            .set("balance.callers.write", "treasury:" + WRITE_KEY)
            .set("balance.callers.adjust", "support:" + ADJUST_KEY)
            .start();
  }

  @AfterAll
  static void stopService() {
    service.close();
  }

  @AfterEach
  void closeConsole() {
    try (balancer) {
      page.close();
    }
  }

  @Test
  void asksForAKeyAndOffersOnlyWhatItsScopeAllows() {
    page.shows("#connection", "Key needed");
    page.press("wrong", Keys.ENTER);
    page.shows("#key-message", "The service does not accept that key.");

    page.press(READ_KEY, Keys.ENTER);
    page.shows("#connection", "Healthy");
    page.mentions("#caller", "scope read");
    page.lookUp("42");
    page.hides("#change-form, #import-form, #books");

    page.click("#forget-key");
    page.shows("#connection", "Key needed");
  }

  @Test
  void worksAtItsContextPathTypedWithoutASlash() {
    try (var direct = new ConsolePage(Api.at(service.port()).uri("/ledger"))) {
      direct.press(READ_KEY, Keys.ENTER);

      direct.shows("#connection", "Healthy");
      direct.lookUp("42");
      direct.shows("#balance", "No such account");
    }
  }

  @Test
  void findsALostChangeAppliedWhenAnotherCallerRetriesIt() {
    service.api().withKey(WRITE_KEY).put("handed-over", "10").expect(201);
    signIn(WRITE_KEY);
    page.lookUp("handed-over");
    balancer.loseAnswerTo("POST .*");
    page.change("debit", "1");

    signIn(ADJUST_KEY);
    page.retry();

    page.mentions("#change-message", "Done: Debit 1 CNY", "another caller");
  }

  @Test
  void neverCallsALostCaptureRefusedBecauseAnotherCallerRetriesIt() {
    Api api = service.api().withKey(WRITE_KEY);
    api.put("captured", "10").expect(201);
    api.send("PUT", "/holds/h", "{\"accountId\":\"captured\",\"amount\":\"4\"}").expect(201);
    signIn(WRITE_KEY);
    page.lookUp("captured");
    page.click("#holds button");
    page.click("#apply");
    balancer.loseAnswerTo("POST .*");
    page.confirm();

    signIn(ADJUST_KEY);
    page.retry();
    page.mentions("#change-message", "may have been applied", "another caller");

    signIn(WRITE_KEY);
    page.retry();
    page.mentions("#change-message", "Done: Capture 4.00 CNY", "not repeated");
  }

  private void signIn(String key) {
    page.reload();
    page.press(key, Keys.ENTER);
    page.mentions("#caller", "scope");
  }

  @Test
  void clearsThePageWhenTheKeyIsRevokedAndKeepsTheKeyInMemoryOnly() {
    service.api().withKey(WRITE_KEY).put("secret", "4711").expect(201);
    page.press(WRITE_KEY, Keys.ENTER);
    page.shows("#caller", "treasury · scope write");
    page.lookUp("secret");
    page.mentions("#changes", "treasury");
    balancer.lose("POST .*");
    page.change("debit", "1");
    assertThat(
            page.evaluate(
                "JSON.stringify([localStorage, sessionStorage, document.cookie, location.href,"
                    + " document.body.outerHTML, document.getElementById('key').value])"))
        .asString()
        .doesNotContain(WRITE_KEY);

    balancer.dropKeys();

    page.shows("#key-message", "The service no longer accepts the key.");
    assertThat(page.evaluate("document.body.outerHTML"))
        .asString()
        .doesNotContain("secret", "4711");
  }
}
