package org.balanceservice.browser;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.browser.ConsolePage.eventually;

import java.net.URLEncoder;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.openqa.selenium.Keys;

/** Any id or reference that the service takes works wherever the console takes or shows one. */
class ConsoleIdIT extends ConsoleFixture {
  static Stream<String> ids() {
    return Stream.of(
        "auth0|64f1c2aa90", "pat+shop@example.com", "_abc", "=a", "-a:b~", "M".repeat(128));
  }

  private static String escaped(String id) {
    return URLEncoder.encode(id, UTF_8);
  }

  private void assertFitsAPhone() {
    Browser.resize(360, 740);
    assertThat(
            page.evaluate(
                "[document.documentElement, ...document.querySelectorAll('.card')]"
                    + ".filter(node => node.scrollWidth > node.clientWidth)"
                    + ".map(node => node.id || node.tagName).join()"))
        .as("what overflows")
        .isEqualTo("");
    Browser.resize(1280, 1000);
  }

  @ParameterizedTest
  @MethodSource("ids")
  void takesAnIdEverywhere(String id) {
    page.lookUp(id);
    page.type("#amount", "50", Keys.ENTER);
    page.confirm();
    page.shows("#balance", "50.00");

    String payer = "payer-" + id.hashCode();
    show(payer, "5");
    page.choose("transfer");
    page.type("#payee", id);
    page.type("#amount", "5", Keys.ENTER);
    page.shows("#review-summary", "Transfer 5 CNY from %s to %s?".formatted(payer, id));
    assertFitsAPhone();
    balancer.loseAnswerTo("PUT .*");
    page.confirm();
    page.mentions("#unsettled", id);
    assertFitsAPhone();
    page.retry();
    page.mentions("#change-message", "Done");

    String hold = "{\"accountId\":\"%s\",\"amount\":\"20\"}".formatted(id);
    api.send("PUT", "/holds/" + escaped(id), hold).expect(201);
    page.type("#prefix", id, Keys.ENTER);
    page.shows("#found tbody td:first-child", id);
    page.click("#found button");
    page.shows("#holds tbody td:first-child", id);
    page.click("#holds button");
    page.click("#apply");
    page.confirm();
    page.mentions("#change-message", "Done: Capture 20.00 CNY of hold " + id);
    page.shows("#changes td:nth-child(2)", "capture", "hold", "transfer", "create");

    page.click("#statement");
    page.mentions("#statement-message", "Saved");
    String file = page.texts("#statement-message").get(0).replaceAll("^Saved |\\.$", "");
    eventually(
        () -> assertThat(Browser.DOWNLOADS.resolve(file)).exists().content().contains("35.00"));

    page.type("#warm-ids", id, Keys.ENTER);
    page.shows("#warm-message", "Warmed 1 account.");
    assertFitsAPhone();
  }

  @Test
  void pagesPastAnIdWithAPlus() {
    String[] ids = IntStream.range(0, 7).mapToObj(i -> "paged+" + i).toArray(String[]::new);
    Stream.of(ids).forEach(id -> api.put(escaped(id), "1").expect(201));

    page.type("#prefix", "paged+", Keys.ENTER);
    page.click("#more-found");

    page.shows("#found tbody td:first-child", ids);
  }

  @Test
  void refusesWhatIsNoIdInBothFields() {
    show("id-checked", "1");
    page.choose("transfer");

    for (String field : new String[] {"#payee", "#account-id"}) {
      for (String text : new String[] {"-1", "-.5", "..", "a b", "M".repeat(129)}) {
        page.type(field, text);
        assertThat(page.faultOf(field)).as(text).isNotEmpty();
      }
    }
  }

  @Test
  void takesAReferenceOf255EmojiAndShowsOneOfTwoLinesOnTwo() {
    String emoji = "🧾".repeat(255);
    show("referenced", "1");
    api.with("Idempotency-Key", "lines")
        .send(
            "POST",
            "/balance/referenced/adjustments",
            "{\"amount\":\"1\",\"reference\":\"rent\\tMay\\nflat 2\"}")
        .expect(200);

    page.paste("#reference", emoji);
    page.change("credit", "1");

    page.shows("#changes .text", emoji, "rent\tMay\nflat 2", "");
  }
}
