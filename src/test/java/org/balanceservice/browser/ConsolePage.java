package org.balanceservice.browser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.balanceservice.browser.Browser.DRIVER;

import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.WindowType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/**
 * The console in a tab of its own, as a user works it. Closing it fails if a script threw or the
 * page's policy was broken.
 */
final class ConsolePage implements AutoCloseable {
  private static final String FIRST_TAB = DRIVER.getWindowHandle();
  private static String currentTab = FIRST_TAB;

  private final String tab;

  ConsolePage(URI address) {
    tab = DRIVER.switchTo().newWindow(WindowType.TAB).getWindowHandle();
    Browser.resize(1280, 1000);
    Browser.prefer("light");
    driver().get(address.toString());
    awaitStart();
  }

  static void eventually(ThrowingRunnable assertion) {
    await()
        .atMost(Duration.ofSeconds(60))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(100))
        .pollInSameThread()
        .untilAsserted(assertion);
  }

  private ChromeDriver driver() {
    if (!currentTab.equals(tab)) {
      DRIVER.switchTo().window(tab);
      currentTab = tab;
    }
    return DRIVER;
  }

  private void awaitStart() {
    eventually(() -> assertThat(texts("#path, #key-form")).isNotEmpty());
  }

  void reload() {
    driver().navigate().refresh();
    awaitStart();
  }

  WebElement find(String selector) {
    return driver().findElement(By.cssSelector(selector));
  }

  /** The text of each visible match, read in one step since the live panels are redrawn. */
  List<String> texts(String selector) {
    String script =
        """
        return [...document.querySelectorAll(arguments[0])]
          .filter(node => node.checkVisibility())
          .map(node => node.innerText ?? '')""";
    return ((List<?>) driver().executeScript(script, selector))
        .stream().map(String::valueOf).toList();
  }

  Object evaluate(String expression) {
    return driver().executeScript("return " + expression);
  }

  /** Waits until the visible matches have exactly these texts. */
  void shows(String selector, String... texts) {
    eventually(() -> assertThat(texts(selector)).as(selector).containsExactly(texts));
  }

  void hides(String selector) {
    eventually(() -> assertThat(texts(selector)).as(selector).isEmpty());
  }

  void mentions(String selector, String... parts) {
    eventually(() -> assertThat(String.join("\n", texts(selector))).as(selector).contains(parts));
  }

  void type(String selector, CharSequence... keys) {
    find(selector).clear();
    find(selector).sendKeys(keys);
  }

  /** Enters text in one piece. The driver can't type every character. */
  void paste(String selector, String text) {
    find(selector).click();
    driver().executeCdpCommand("Input.insertText", Map.of("text", text));
  }

  void click(String selector) {
    eventually(() -> assertThat(texts(selector)).as(selector).isNotEmpty());
    find(selector).click();
  }

  void doubleClick(String selector) {
    new Actions(driver()).doubleClick(find(selector)).perform();
  }

  /** Sends keys, one after another, to whatever has the focus. */
  void press(CharSequence... keys) {
    new Actions(driver()).sendKeys(keys).perform();
  }

  void lookUp(String id) {
    type("#account-id", id, Keys.ENTER);
    mentions("#account-name", id);
  }

  void choose(String operation) {
    click("[name=operation][value=" + operation + "]");
  }

  /** Fills in an amount and asks for the review. */
  void propose(String operation, String amount) {
    choose(operation);
    type("#amount", amount, Keys.ENTER);
  }

  /** Confirms the change under review, and waits until the form takes another. */
  void confirm() {
    click("#confirm");
    awaitForm();
  }

  void change(String operation, String amount) {
    propose(operation, amount);
    confirm();
  }

  void retry() {
    click("#unsettled-changes button");
    awaitForm();
  }

  /** Dismisses the first unsettled change, and confirms that. */
  void dismiss() {
    click("#unsettled-changes button:last-child");
    confirm();
  }

  /** What a field holds. */
  String value(String selector) {
    return find(selector).getDomProperty("value");
  }

  /** Why the browser refuses a field's text, or "" if it does not. */
  String faultOf(String selector) {
    return find(selector).getDomProperty("validationMessage");
  }

  void awaitForm() {
    hides("#payments:disabled");
  }

  @Override
  public void close() {
    // A later test's proxy may get the same port, and with it the storage of this test's tabs.
    if (driver().getWindowHandles().equals(Set.of(FIRST_TAB, tab))) {
      evaluate("localStorage.clear()");
    }
    List<LogEntry> log = driver().manage().logs().get(LogType.BROWSER).getAll();
    DRIVER.close();
    DRIVER.switchTo().window(FIRST_TAB);
    currentTab = FIRST_TAB;
    // The browser also logs each 4xx and 5xx, which tests provoke on purpose.
    assertThat(log)
        .map(LogEntry::getMessage)
        .filteredOn(message -> !message.contains("Failed to load resource"))
        .isEmpty();
  }
}
