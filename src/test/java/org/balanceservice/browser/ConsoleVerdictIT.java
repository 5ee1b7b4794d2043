package org.balanceservice.browser;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.Keys;

/** Only the service's own verdict on a change settles it. */
class ConsoleVerdictIT extends ConsoleFixture {
  private static final String WRITE = "(PUT|POST|PATCH|DELETE) .*";

  private void confirmAndSeeItUnsettled() {
    page.confirm();
    assertThat(page.find("#change-message").getText()).contains("may have been applied");
    assertThat(balancer.hasMetAll()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "429, rate_limited",
    "403, insufficient_scope",
    "400, invalid_account_id",
    "404, not_found",
    "409, database_refused",
    "422, a_gateways_own_code"
  })
  void leavesAChangeUnsettledWhenTheBrowsersOwnRepeatIsTurnedAway(int status, String code) {
    show(code, "500");
    balancer.hangUpAfter(ADJUSTMENT);
    balancer.answer(
        ADJUSTMENT,
        status,
        Map.of("Content-Type", "application/problem+json"),
        "{\"status\":%d,\"code\":\"%s\",\"detail\":\"Turned away.\"}".formatted(status, code));
    page.propose("debit", "100");

    confirmAndSeeItUnsettled();

    page.mentions("#change-message", "Turned away.");
    page.retry();
    page.mentions("#change-message", "Done", "not repeated");
    assertThat(balanceOf(code)).isEqualTo("400.00");
  }

  @Test
  void listsAChangeAfterTheReloadThatA401Causes() {
    show("signed-out", "500");
    balancer.hangUpAfter(ADJUSTMENT);
    balancer.answer(ADJUSTMENT, 401, Map.of(), "");
    page.propose("debit", "100");

    page.click("#confirm");

    page.mentions("#account-empty", "Look up an id");
    page.mentions("#unsettled", "Debit 100 CNY from signed-out");
  }

  @ParameterizedTest
  @CsvSource({
    "page,  200, text/html,        <h1>Sign in</h1>",
    "json,  200, application/json, {\"signIn\":\"/login\"}",
    "other, 200, application/json, '{\"accountId\":\"other\",\"balance\":\"1.00\",\"version\":2}'",
    "empty, 204, text/plain,       ''"
  })
  void leavesAChangeUnsettledWhenAProxyAnswersWithASuccessOfItsOwn(
      String name, int status, String type, String body) {
    show("proxied-" + name, "500");
    balancer.answer(ADJUSTMENT, status, Map.of("Content-Type", type), body);
    page.propose("debit", "100");

    confirmAndSeeItUnsettled();

    page.retry();
    page.shows("#balance", "400.00");
  }

  @Test
  void takesNoProxysSuccessForADeletion() {
    show("undeleted", "0");
    balancer.answer(WRITE, 204, Map.of(), "");
    page.choose("remove");
    page.click("#apply");

    confirmAndSeeItUnsettled();

    page.retry();
    page.shows("#change-message", "Done: Delete undeleted.");
    api.get("undeleted").expect(404);
  }

  /** A silent sign-in ends with a GET of the first address, which the service itself answers. */
  @Test
  void takesNoReadThatARedirectLedToForTheChangesAnswer() {
    show("redirected", "500");
    balancer.answer(WRITE, 303, Map.of("Location", "/money/balance/redirected"), "");
    page.propose("set", "7");

    confirmAndSeeItUnsettled();

    page.retry();
    page.shows("#balance", "7.00");
  }

  @Test
  void settlesALostChangeWhenTheLedgerRefusesItsRetry() {
    show("short", "5");
    balancer.lose(ADJUSTMENT);
    page.change("debit", "100");

    page.retry();

    page.mentions("#change-message", "Not done", "overdraw");
    page.hides("#unsettled");
  }

  @Test
  void refusesACaptureOfAHoldThatSomeoneElseHasJustCapturedAlike() {
    api.put("outrun", "10").expect(201);
    api.send("PUT", "/holds/outrun", "{\"accountId\":\"outrun\",\"amount\":\"4\"}").expect(201);
    page.lookUp("outrun");
    page.click("#holds button");
    page.click("#apply");
    api.send("POST", "/holds/outrun/capture", "{\"amount\":\"4.00\"}").expect(200);

    page.confirm();

    page.mentions("#change-message", "Not done", "has ended");
  }

  /** The service refuses these before it looks for a repeat, which would settle nothing. */
  @Test
  void sendsNothingThatIsWrongWhateverTheAccountsHold() {
    show("typo", "5");

    page.propose("debit", "0.00");
    assertThat(page.faultOf("#amount")).contains("above zero");
    page.propose("credit", "1".repeat(19));
    assertThat(page.faultOf("#amount")).contains("18 digits");
    page.type("#reference", "x".repeat(256));
    page.propose("credit", "1");
    assertThat(page.faultOf("#reference")).contains("255 characters");
    page.type("#reference", "rent");
    page.choose("transfer");
    page.type("#payee", "typo", Keys.ENTER);
    assertThat(page.faultOf("#payee")).contains("another account");
    page.type("#payee", "no/id", Keys.ENTER);
    assertThat(page.faultOf("#payee")).isNotEmpty();
    page.choose("hold");
    page.type("#minutes", "99999999", Keys.ENTER);
    assertThat(page.faultOf("#minutes")).isNotEmpty();
    page.lookUp("typo-2");
    page.type("#new-currency", "$", Keys.ENTER);
    assertThat(page.faultOf("#new-currency")).isNotEmpty();

    page.hides("#review");
    assertThat(balancer.writtenTo()).isEmpty();
  }
}
