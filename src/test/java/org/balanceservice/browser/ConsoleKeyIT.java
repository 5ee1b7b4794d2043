package org.balanceservice.browser;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.UUID;
import org.balanceservice.testing.Setup;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

class ConsoleKeyIT {
  @Test
  void asksForAKeyAndKeepsItInMemoryOnly() {
    String key = UUID.randomUUID().toString();
    try (var service = Setup.of().set("balance.api-keys.read", key).start();
        var page = new ConsolePage(service.port())) {
      page.shows("#connection", "Key needed");
      page.press("wrong", Keys.ENTER);
      page.shows("#key-message", "The service does not accept that key.");

      page.press(key, Keys.ENTER);
      page.shows("#connection", "Healthy");
      page.lookUp("42");
      page.type("#amount", "1", Keys.ENTER);
      var refusal = service.api().withKey(key).put("42", "1").expect(403);
      page.shows("#change-message", refusal.json().get("detail").asString());

      assertThat(
              page.evaluate(
                  "JSON.stringify([localStorage, sessionStorage, document.cookie, location.href,"
                      + " document.body.outerHTML, document.getElementById('key').value])"))
          .asString()
          .doesNotContain(key);
      page.click("#forget-key");
      page.shows("#connection", "Key needed");
    }
  }
}
