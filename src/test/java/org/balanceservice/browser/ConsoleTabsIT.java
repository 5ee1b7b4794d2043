package org.balanceservice.browser;

import static org.assertj.core.api.Assertions.assertThat;

import org.balanceservice.browser.Balancer.Delay;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Two tabs of one browser each show the true outcome of a change. */
class ConsoleTabsIT extends ConsoleFixture {
  private static final String MESSAGE = "#change-message";

  private ConsolePage other;

  @BeforeEach
  void openOtherTab() {
    other = new ConsolePage(balancer.console());
  }

  @AfterEach
  void closeOtherTab() {
    other.close();
  }

  private void showInBoth(String id, String balance) {
    show(id, balance);
    other.lookUp(id);
  }

  private void startDebit(Delay delay) {
    page.propose("debit", "100");
    page.click("#confirm");
    delay.awaitStart();
  }

  @Test
  void showsAnAppliedChangeInTheOtherTabAndEmptiesItsForm() {
    showInBoth("tabs-applied", "500");
    other.propose("debit", "100");
    other.mentions("#review", "Debit 100");

    page.change("debit", "100");

    other.mentions(MESSAGE, "Done: Debit 100 CNY from tabs-applied", "under review here was not");
    other.hides("#review");
    other.shows("#balance", "400.00");
    assertThat(other.value("#amount")).isEmpty();
    other.propose("debit", "100");
    other.mentions(MESSAGE, "Not sent");
    assertThat(balancer.writtenTo()).hasSize(1);
  }

  @Test
  void showsARefusalInTheOtherTabAndLeavesItsForm() {
    showInBoth("tabs-refused", "5");
    other.type("#amount", "3");

    page.change("debit", "100");

    other.mentions(MESSAGE, "Not done: Debit 100 CNY from tabs-refused", "overdraw");
    other.click("#apply");
    other.confirm();
    page.shows("#balance", "8.00");
  }

  @Test
  void emptiesTheFormOfALostChangeThatTheOtherTabRetried() {
    show("tabs-retried", "500");
    balancer.loseAnswerTo(ADJUSTMENT);
    page.change("debit", "100");

    other.retry();
    other.mentions(MESSAGE, "Done", "not repeated");

    page.mentions(MESSAGE, "Done: Debit 100 CNY from tabs-retried");
    assertThat(page.value("#amount")).isEmpty();
  }

  @Test
  void saysThatADismissedChangeMayHaveBeenAppliedAndEmptiesItsForm() {
    show("tabs-dismissed", "500");
    balancer.loseAnswerTo(ADJUSTMENT);
    page.change("debit", "100");

    other.dismiss();

    page.mentions(MESSAGE, "Dismissed: Debit 100 CNY from tabs-dismissed", "may have been applied");
    page.hides("#unsettled");
    assertThat(page.value("#amount")).isEmpty();
  }

  @Test
  void keepsAChangeDoneWhenItsFirstAttemptFailsAfterTheOtherTabsRetry() {
    showInBoth("tabs-overtaken", "500");
    Delay first = balancer.holdAndLoseAnswerTo(ADJUSTMENT);
    startDebit(first);
    other.retry();
    other.mentions(MESSAGE, "Done");
    page.mentions(MESSAGE, "Done: Debit 100 CNY from tabs-overtaken");
    other.click("#acknowledge");

    first.run();
    page.awaitForm();

    assertThat(page.texts(MESSAGE)).singleElement().asString().contains("Done");
    assertThat(page.texts("#unsettled")).isEmpty();
    assertThat(page.value("#amount")).isEmpty();
  }

  @Test
  void showsTheOutcomeOfAChangeThatTheOtherTabDismissedInMidFlight() {
    showInBoth("tabs-late", "500");
    Delay answer = balancer.holdAnswerTo(ADJUSTMENT);
    startDebit(answer);
    other.dismiss();

    answer.run();

    other.mentions(MESSAGE, "Done: Debit 100 CNY from tabs-late");
    page.mentions(MESSAGE, "Done: Debit 100 CNY from tabs-late");
  }

  @Test
  void listsAChangeAgainWhoseAnswerIsLostAfterTheOtherTabDismissedIt() {
    showInBoth("tabs-relisted", "500");
    Delay answer = balancer.holdAndLoseAnswerTo(ADJUSTMENT);
    startDebit(answer);
    other.dismiss();

    answer.run();

    page.mentions("#unsettled", "Debit 100 CNY from tabs-relisted");
    other.mentions(MESSAGE, "this may have been applied");
  }

  @Test
  void correctsARefusalWhenADelayedAttemptIsAppliedAfterIt() {
    showInBoth("tabs-corrected", "5");
    Delay first = balancer.hold(ADJUSTMENT);
    startDebit(first);
    other.retry();
    other.mentions(MESSAGE, "Not done");
    api.adjust("tabs-corrected", "100", "top-up").expect(200);

    first.run();

    other.mentions(MESSAGE, "Done: Debit 100 CNY from tabs-corrected", "5.00");
    page.mentions(MESSAGE, "Done: Debit 100 CNY from tabs-corrected");
  }

  @Test
  void withdrawsTheQuestionWhetherToDismissAChangeThatHasSettledMeanwhile() {
    showInBoth("tabs-asked", "500");
    Delay answer = balancer.holdAnswerTo(ADJUSTMENT);
    startDebit(answer);
    other.click("#unsettled-changes button:last-child");
    other.mentions("#review", "Dismiss");

    answer.run();

    other.hides("#review");
    other.mentions(MESSAGE, "Done: Debit 100 CNY from tabs-asked");
  }

  @Test
  void disturbsNothingInATabThatShowsAnotherAccount() {
    show("tabs-mine", "500");
    api.put("tabs-theirs", "7").expect(201);
    other.lookUp("tabs-theirs");
    other.propose("debit", "2");
    other.evaluate("addEventListener('storage', () => document.title = 'told')");

    page.change("debit", "100");

    ConsolePage.eventually(() -> assertThat(other.evaluate("document.title")).isEqualTo("told"));
    assertThat(other.texts("#review-summary")).containsExactly("Debit 2 CNY from tabs-theirs?");
    assertThat(other.texts(MESSAGE + ":not(:empty), #unsettled, #outcomes")).isEmpty();
    assertThat(other.value("#amount")).isEqualTo("2");
    other.confirm();
    other.shows("#balance", "5.00");
    page.mentions(MESSAGE, "Done: Debit 100 CNY from tabs-mine");
  }
}
