package org.balanceservice.browser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.browser.ConsolePage.eventually;

import java.io.IOException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.Keys;

class ConsoleAccountIT extends ConsoleFixture {
  @Test
  void createsCreditsDebitsSetsAndDeletesAnAccount() {
    page.lookUp("life");
    page.shows("#balance", "No such account");
    page.type("#new-currency", "usd");
    page.type("#amount", "100", Keys.ENTER);
    page.shows("#balance", "100.00");
    page.shows("#currency", "USD");

    page.change("credit", "2.5");
    page.shows("#balance", "102.50");
    page.change("debit", "0.51");
    page.shows("#balance", "101.99");
    page.change("set", "0");
    page.shows("#balance", "0.00");
    page.click("[value=delete]");
    page.click("#apply");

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
    api.get("tiers").expect(200);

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
  void showsWhyAnOverdraftWasRefused() {
    api.put("poor", "1").expect(201);
    String detail = api.adjust("poor", "-2", "k").expect(422).json().get("detail").asString();
    page.lookUp("poor");

    page.change("debit", "2");

    page.shows("#change-message", detail);
    assertThat(page.texts("#retry")).isEmpty();
  }

  @Test
  void doesNotSetOverAChangeThatItHasNotShown() {
    api.put("raced", "10").expect(201);
    page.lookUp("raced");
    api.adjust("raced", "5", "elsewhere").expect(200);

    page.change("set", "99");

    page.mentions("#change-message", "changed since you looked it up");
    page.shows("#balance", "15.00");
  }

  @ParameterizedTest
  @ValueSource(strings = {"retry", "apply"})
  void debitsOnceWhenSentAgainAfterALostAnswer(String button) throws IOException {
    String id = "lost-" + button;
    api.put(id, "100").expect(201);
    try (var balancer = new Balancer(service);
        var balanced = new ConsolePage(balancer.port())) {
      balanced.lookUp(id);
      balancer.loseNextWritesAnswer();
      balanced.change("debit", "5");
      balanced.mentions("#change-message", "may have been applied");

      balanced.click("#" + button);
      balanced.mentions("#change-message", "not repeated");
      balanced.shows("#balance", "95.00");
      assertThat(balanced.texts("#retry")).isEmpty();

      eventually(() -> assertThat(balanced.texts("[aria-busy]")).isEmpty());
      balanced.change("debit", "5");
      balanced.shows("#balance", "90.00");
    }
  }

  @Test
  void showsMarkupInAReferenceAsText() {
    String reference = "<img src=x onerror=alert(1)> & \"rent\"";
    api.put("markup", "1").expect(201);
    page.lookUp("markup");
    page.type("#reference", reference);

    page.change("credit", "1");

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
  void debitsByKeyboardAlone() {
    api.put("keys", "10").expect(201);
    page.shows("#connection", "Healthy");

    page.press(Keys.TAB);
    page.press(Keys.TAB);
    page.press("keys", Keys.ENTER);
    page.shows("#balance", "10.00");
    page.press(Keys.TAB, Keys.TAB, Keys.ARROW_RIGHT, Keys.TAB, "3", Keys.ENTER);

    page.shows("#balance", "7.00");
  }

  @Test
  void fitsAPhoneWithTheLongestIdAndAmount() {
    String id = "W".repeat(64);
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
        .isEqualTo(api.uri("").toString());
    assertThat(page.find("nav a").getDomProperty("href"))
        .isEqualTo(api.uri("/swagger-ui.html").toString());
  }
}
