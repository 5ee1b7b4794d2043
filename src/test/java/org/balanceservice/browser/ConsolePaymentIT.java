package org.balanceservice.browser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.browser.ConsolePage.eventually;

import java.util.concurrent.CompletableFuture;
import org.balanceservice.browser.Balancer.Delay;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** The console never moves money twice, or unseen. */
class ConsolePaymentIT extends ConsoleFixture {
  @Test
  void debitsOnceWhenALostAnswerIsRetriedAfterAReloadOnAnotherInstance() {
    show("lost", "500");
    balancer.loseAnswerTo(ADJUSTMENT);
    page.change("debit", "100");
    page.mentions("#change-message", "may have been applied");

    page.reload();
    page.mentions("#unsettled", "Debit 100 CNY from lost");
    page.lookUp("lost");
    page.retry();

    page.mentions("#change-message", "Done", "not repeated");
    assertThat(balancer.writtenTo()).containsExactlyInAnyOrder(0, 1);
    page.shows("#balance", "400.00");
    page.hides("#unsettled");
    page.change("debit", "100");
    page.shows("#balance", "300.00");
  }

  @Test
  void takesNoRetypedChangeInAnyTabUntilTheFirstIsSettled() {
    show("retyped", "500");
    balancer.loseAnswerTo(ADJUSTMENT);
    page.change("debit", "100");

    page.propose("debit", "100.00");
    page.mentions("#change-message", "Not sent", "Debit 100 CNY from retyped");
    try (var other = new ConsolePage(balancer.console())) {
      other.lookUp("retyped");
      other.propose("debit", "100.00");
      other.mentions("#change-message", "Not sent");
      other.retry();
      assertThat(other.find("#amount").getDomProperty("value")).isEmpty();
    }

    page.hides("#unsettled");
    page.mentions("#change-message", "Done: Debit 100 CNY from retyped");
    page.shows("#balance", "400.00");
    assertThat(balanceOf("retyped")).isEqualTo("400.00");
  }

  @Test
  void listsAChangeThatWasInFlightAtAReload() {
    show("in-flight", "500");
    Runnable release = balancer.holdAnswerTo(ADJUSTMENT);
    page.propose("debit", "100");
    page.click("#confirm");
    eventually(() -> assertThat(balanceOf("in-flight")).isEqualTo("400.00"));

    page.reload();
    release.run();
    page.retry();

    page.mentions("#change-message", "not repeated");
    assertThat(balanceOf("in-flight")).isEqualTo("400.00");
  }

  @Test
  void keepsAnOutcomeThatReachedADyingPageUntilThePersonHasSeenIt() {
    show("dying", "500");
    Delay answer = balancer.holdAnswerTo(ADJUSTMENT);
    page.propose("debit", "100");
    page.click("#confirm");
    answer.awaitStart();
    Delay newPage = balancer.hold("GET /");
    Delay readAfterTheAnswer = balancer.hold("GET /balance/dying");
    var network =
        CompletableFuture.runAsync(
            () -> {
              newPage.awaitStart();
              answer.run();
              readAfterTheAnswer.awaitStart().run();
              newPage.run();
            });

    page.reload();
    network.join();

    page.mentions("main", "Done: Debit 100 CNY from dying");
    page.reload();
    page.lookUp("dying");
    page.propose("debit", "100");
    page.mentions("#change-message", "Not sent", "Debit 100 CNY from dying");
    assertThat(balanceOf("dying")).isEqualTo("400.00");

    page.click("#outcomes button");
    page.hides("#outcomes");
    page.change("debit", "1");
    page.shows("#balance", "399.00");
  }

  @Test
  void forgetsAnOutcomeOnceThePersonAcknowledgesItOrGoesOnToTheNextChange() {
    show("seen", "10");
    page.change("debit", "1");
    page.change("debit", "20");

    page.reload();
    page.mentions("#outcomes", "Not done: Debit 20 CNY from seen");
    assertThat(page.texts("#outcomes li")).hasSize(1);
    page.click("#outcomes button");
    page.lookUp("seen");
    page.change("debit", "2");
    page.click("#acknowledge");

    page.hides("#change-message:not(:empty), #acknowledge");
    assertThat(page.evaluate("localStorage.length")).isEqualTo(0L);
  }

  @Test
  void showsTheOutcomeWhenTheStorageFillsUpInMidFlightAndThenSendsNothingUnstored() {
    show("full", "10");
    Delay answer = balancer.holdAnswerTo(ADJUSTMENT);
    page.propose("debit", "1");
    page.click("#confirm");
    fillStorage();

    answer.run();
    page.mentions("#change-message", "Done", "9.00");
    page.awaitForm();
    page.click("#acknowledge");
    fillStorage();
    page.change("debit", "2");
    page.mentions("#change-message", "Not sent", "storage");

    assertThat(balancer.writtenTo()).hasSize(1);
  }

  @Test
  void retriesAChangeThatAnEarlierReleaseLeftUnsettled() {
    api.put("upgraded", "10").expect(201);
    api.adjust("upgraded", "-1", "console-1-2").expect(200);
    page.evaluate(
        """
        localStorage.setItem('balance-console-change /money/ console-1-2', JSON.stringify({
          sentAt: '2027-01-02T09:30:00.000Z', name: 'console-1-2', attempts: 1,
          summary: 'Debit 1 CNY from upgraded', accounts: ['upgraded'],
          write: { method: 'POST', path: 'balance/upgraded/adjustments',
            json: { amount: '-1', currency: 'CNY' }, headers: { 'Idempotency-Key': 'console-1-2' } },
        }))""");

    page.reload();
    page.retry();

    page.mentions("#change-message", "Done", "not repeated");
    assertThat(balanceOf("upgraded")).isEqualTo("9.00");
  }

  @Test
  void keepsAChangeListedThroughFailedRetriesAndAppliesItOnceInTheEnd() {
    show("unsent", "500");
    balancer.lose(ADJUSTMENT);
    balancer.lose(ADJUSTMENT);
    page.change("debit", "100");
    page.retry();
    page.mentions("#unsettled", "Debit 100");

    page.retry();

    page.shows(
        "#change-message", "Done: Debit 100 CNY from unsent. That left unsent at 400.00 CNY.");
  }

  @Test
  void dismissesAnUnsettledChangeOnlyAfterAWarning() {
    show("dismissed", "500");
    balancer.lose(ADJUSTMENT);
    page.change("debit", "100");

    page.click("#unsettled-changes button:last-child");
    page.mentions("#review", "may have been applied");
    page.confirm();

    page.hides("#unsettled");
    assertThat(balancer.writtenTo()).isEmpty();
  }

  @Test
  void sendsNothingOnASecondEnterOrADoubleClick() {
    show("twice", "10");
    page.choose("debit");

    page.type("#amount", "1");
    page.press(Keys.ENTER, Keys.ENTER, Keys.ENTER);
    page.shows("#review-summary", "Debit 1 CNY from twice?");
    page.press(Keys.ESCAPE);
    page.doubleClick("#apply");
    page.shows("#review-summary", "Debit 1 CNY from twice?");
    assertThat(balancer.writtenTo()).isEmpty();

    page.doubleClick("#confirm");
    page.shows("#balance", "9.00");
    assertThat(balancer.writtenTo()).hasSize(1);
  }

  @Test
  void doesNotSetOverAChangeThatItHasNotShown() {
    show("raced", "10");
    page.propose("set", "99");
    api.adjust("raced", "5", "elsewhere").expect(200);

    page.confirm();
    page.mentions("#change-message", "Not done", "changed since you looked it up");
    page.shows("#balance", "15.00");
    page.find("#amount").sendKeys(Keys.ENTER);
    page.press(Keys.ENTER);

    page.shows("#review-summary", "Set raced from 15.00 to 99 CNY?");
    assertThat(balanceOf("raced")).isEqualTo("15.00");
  }

  @Test
  void doesNotTurnARefusedCreationIntoACredit() {
    page.lookUp("created-twice");
    page.type("#amount", "100", Keys.ENTER);
    api.put("created-twice", "7").expect(201);

    page.confirm();
    page.shows("#balance", "7.00");
    page.find("#amount").sendKeys(Keys.ENTER);

    page.hides("#review");
    assertThat(balancer.writtenTo()).hasSize(1);
  }

  @Test
  void offersNoChangeWhileTheFieldNamesAnotherAccount() {
    api.put("named-2", "20").expect(201);
    show("named", "10");
    page.type("#amount", "5");

    page.find("#account-id").sendKeys("-2");
    page.hides("#change-form");
    page.press(Keys.ENTER);
    page.shows("#balance", "20.00");
    assertThat(page.find("#amount").getDomProperty("value")).isEmpty();
    page.change("debit", "1");

    assertThat(balanceOf("named")).isEqualTo("10.00");
    assertThat(balanceOf("named-2")).isEqualTo("19.00");
  }

  @Test
  void showsASuccessAndWhatItLeftWhenTheNextReadFails() {
    show("unread", "10");
    balancer.lose("GET /balance/unread");

    page.change("debit", "3");

    page.mentions("#change-message", "Done", "7.00 CNY");
    page.mentions("#lookup-message", "could not be read");
    page.hides("#balance");
  }

  @Test
  void showsARefusalWithTheBalanceThatCausedIt() {
    show("poor", "10");
    api.adjust("poor", "-9", "elsewhere").expect(200);
    String detail = api.adjust("poor", "-2", "k").expect(422).json().get("detail").asString();

    page.change("debit", "2");

    page.shows("#change-message", "Not done: Debit 2 CNY from poor. " + detail);
    page.shows("#balance", "1.00");
    page.hides("#unsettled");
  }

  @Test
  void locksTheFormAndSaysSoWhileAChangeIsPending() {
    show("pending", "10");
    Runnable release = balancer.holdAnswerTo(ADJUSTMENT);
    page.propose("debit", "1");
    page.click("#confirm");

    page.mentions("#change-message", "Sending", "locked");
    assertThat(page.find("#amount").isEnabled()).isFalse();
    assertThat(page.find("#apply").isEnabled()).isFalse();

    release.run();
    page.shows("#balance", "9.00");
  }

  @Test
  void asksBeforeItDeletes() {
    show("doomed", "0");
    page.choose("remove");

    page.click("#apply");
    page.shows("#review-summary", "Delete doomed?");
    page.click("#cancel");

    page.hides("#review");
    assertThat(balancer.writtenTo()).isEmpty();
  }

  private void fillStorage() {
    page.evaluate(
        """
        (() => {
          for (let size = 2 ** 23; size >= 1; size /= 2) {
            try { localStorage.filler = (localStorage.filler ?? '') + 'x'.repeat(size); } catch {}
          }
        })()""");
  }
}
