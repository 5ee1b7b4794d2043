package org.balanceservice.browser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.browser.ConsolePage.eventually;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

class ConsoleAccountIT extends ConsoleFixture {
  @Test
  void createsCreditsDebitsSetsAndDeletesAnAccount() {
    page.lookUp("life");
    page.shows("#balance", "No such account");
    page.type("#new-currency", "usd");
    page.type("#amount", "100", Keys.ENTER);
    page.confirm();
    page.shows("#balance", "100.00");
    page.shows("#currency", "USD");

    page.change("credit", "2.5");
    page.shows("#balance", "102.50");
    page.change("debit", "0.51");
    page.shows("#balance", "101.99");
    page.change("set", "0");
    page.shows("#balance", "0.00");
    page.choose("remove");
    page.click("#apply");
    page.confirm();

    page.shows("#balance", "No such account");
    api.get("life").expect(404);
    eventually(
        () ->
            assertThat(page.texts("#changes td:nth-child(3)"))
                .containsExactly("0.00", "-101.99", "-0.51", "+2.50", "+100.00"));
  }

  @Test
  void namesTheTierThatAnsweredAndItsTime() {
    api.put("tiers", "1").expect(201);
    A.api().get("tiers").expect(200);
    B.api().get("tiers").expect(200);

    page.lookUp("tiers");
    page.shows("#tier", "near");
    assertThat(page.find("#latency").getText()).matches("[\\d.,]+ ms");
    page.lookUp("made-up");
    page.shows("#tier", "bloom");
  }

  @Test
  void keepsEveryDigitOfAnAmountThatADoubleCannotHold() {
    api.put("large", "0.01").expect(201);
    page.lookUp("large");

    page.change("credit", "987654321987654321.97");

    page.shows("#balance", "987654321987654321.98");
  }

  @Test
  void showsMarkupInAReferenceAsText() {
    String reference = "<img src=x onerror=alert(1)> & \"rent\"";
    api.put("markup", "1").expect(201);
    page.lookUp("markup");
    page.type("#reference", reference);

    page.propose("credit", "1");
    page.mentions("#review-notes", reference);
    page.confirm();

    page.shows("#changes tr:first-child .text", reference);
  }

  @Test
  void pagesBackToTheFirstChangeWithNoGapOrRepeat() {
    api.put("long", "0").expect(201);
    IntStream.range(1, 60).forEach(i -> api.adjust("long", "1", "k" + i).expect(200));
    page.lookUp("long");

    for (int shown : new int[] {5, 55}) {
      eventually(() -> assertThat(page.texts("#changes tr")).hasSize(shown));
      page.click("#older");
    }

    String[] versions = IntStream.range(0, 60).mapToObj(i -> "" + (60 - i)).toArray(String[]::new);
    eventually(() -> assertThat(page.texts("#changes td:first-child")).containsExactly(versions));
    assertThat(page.texts("#older")).isEmpty();
  }

  @Test
  void asksForAnOlderPageOnceThoughItsButtonIsPressedAgain() {
    lookUpWithSevenChanges("pressed");
    Runnable olderPage = balancer.holdAnswerTo("GET .*before=.*");
    balancer.lose("GET .*before=.*");

    page.click("#older");
    page.click("#older");
    olderPage.run();

    page.shows("#changes td:first-child", "7", "6", "5", "4", "3", "2", "1");
    assertThat(balancer.hasMetAll()).as("whether the page was asked for twice").isFalse();
  }

  @Test
  void showsEachChangeOnceWithItsCurrencyOnASlowLink() {
    lookUpWithSevenChanges("slow");
    Runnable olderPage = balancer.holdAnswerTo("GET .*before=.*");
    page.click("#older");
    page.click("#older");
    Runnable firstPage = balancer.holdAnswerTo("GET .*/history.*");

    page.click("#lookup-form button");
    page.hides("#older");
    olderPage.run();
    firstPage.run();
    page.shows("#older:not([aria-busy])", "Show older changes");
    page.click("#older");

    page.shows(
        "#changes td:nth-child(4)",
        IntStream.range(0, 7).mapToObj(i -> (6 - i) + ".00 CNY").toArray(String[]::new));
  }

  @Test
  void debitsByKeyboardAlone() {
    api.put("keys", "10").expect(201);
    page.shows("#connection", "Healthy");

    page.press(Keys.TAB);
    page.press(Keys.TAB);
    page.press("keys", Keys.ENTER);
    page.shows("#balance", "10.00");
    page.press(Keys.TAB, Keys.TAB, Keys.ARROW_RIGHT, Keys.TAB, "3", Keys.ENTER);
    page.shows("#review-summary", "Debit 3 CNY from keys?");
    page.press(Keys.TAB, Keys.ENTER);

    page.shows("#balance", "7.00");
  }

  @Test
  void fitsAPhoneWithTheLongestIdAndAmount() {
    String id = "W".repeat(128);
    api.put(id, "999999999999999999.99").expect(201);
    Browser.resize(360, 740);

    page.lookUp(id);
    page.mentions("#changes", "create");
    page.mentions("#facts", "Gate fill");

    assertThat(page.evaluate("document.documentElement.scrollWidth"))
        .isEqualTo(page.evaluate("document.documentElement.clientWidth"));
  }

  @Test
  void followsTheUsersColourScheme() {
    String light = page.find("body").getCssValue("background-color");

    Browser.prefer("dark");

    assertThat(page.find("body").getCssValue("background-color")).isNotEqualTo(light);
  }

  @Test
  void asksNoOtherHostAndLinksToTheApiPage() {
    page.shows("#connection", "Healthy");

    assertThat(
            page.evaluate(
                "[...new Set(performance.getEntriesByType('resource')"
                    + ".map(entry => new URL(entry.name).origin))].join()"))
        .isEqualTo("http://" + balancer.console().getAuthority());
    assertThat(page.find("nav a").getDomProperty("href"))
        .isEqualTo(balancer.console().resolve("swagger-ui.html").toString());
  }

  private void lookUpWithSevenChanges(String id) {
    api.put(id, "0").expect(201);
    IntStream.range(1, 7).forEach(i -> api.adjust(id, "1", "k" + i).expect(200));
    page.lookUp(id);
  }
}
