package org.balanceservice.browser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.balanceservice.browser.Browser.DRIVER;

import java.time.Duration;
import java.util.List;
import org.awaitility.core.ThrowingRunnable;
import org.balanceservice.testing.Api;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/**
 * The console as a user works it. Closing it fails if a script threw or the page's policy was
 * broken.
 */
final class ConsolePage implements AutoCloseable {
  ConsolePage(int port) {
    Browser.resize(1280, 1000);
    Browser.prefer("light");
    DRIVER.get(Api.at(port).uri("/").toString());
  }

  static void eventually(ThrowingRunnable assertion) {
    await().atMost(Duration.ofSeconds(30)).pollInSameThread().untilAsserted(assertion);
  }

  WebElement find(String selector) {
    return DRIVER.findElement(By.cssSelector(selector));
  }

  /** The text of each visible match, read in one step since the live panels are redrawn. */
  List<String> texts(String selector) {
    var texts =
        (List<?>)
            DRIVER.executeScript(
                """
                return [...document.querySelectorAll(arguments[0])]
                  .filter(node => node.checkVisibility())
                  .map(node => node.innerText ?? '')""",
                selector);
    return texts.stream().map(String::valueOf).toList();
  }

  Object evaluate(String expression) {
    return DRIVER.executeScript("return " + expression);
  }

  /** Waits until the one visible match has exactly this text. */
  void shows(String selector, String text) {
    eventually(() -> assertThat(texts(selector)).as(selector).containsExactly(text));
  }

  void mentions(String selector, String... parts) {
    eventually(() -> assertThat(String.join("\n", texts(selector))).as(selector).contains(parts));
  }

  void type(String selector, CharSequence... keys) {
    find(selector).clear();
    find(selector).sendKeys(keys);
  }

  void click(String selector) {
    find(selector).click();
  }

  /** Sends keys to whatever has the focus. */
  void press(CharSequence... keys) {
    DRIVER.switchTo().activeElement().sendKeys(keys);
  }

  void lookUp(String id) {
    type("#account-id", id, Keys.ENTER);
    mentions("#account-name", id);
  }

  /** Submits a credit, debit or set. */
  void change(String operation, String amount) {
    click("[name=operation][value=" + operation + "]");
    type("#amount", amount, Keys.ENTER);
    eventually(() -> assertThat(texts("#change-form[aria-busy]")).isEmpty());
  }

  @Override
  public void close() {
    DRIVER.get("about:blank");
    // The browser also logs each 4xx and 5xx, which tests provoke on purpose.
    assertThat(DRIVER.manage().logs().get(LogType.BROWSER))
        .map(LogEntry::getMessage)
        .filteredOn(message -> !message.contains("Failed to load resource"))
        .isEmpty();
  }
}
