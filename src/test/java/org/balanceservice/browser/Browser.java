package org.balanceservice.browser;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.balanceservice.testing.Cleanup;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/**
 * One headless browser for all tests. {@code -Dtest.browser} names another command than chromium.
 */
final class Browser {
  static final Path DOWNLOADS = Cleanup.temporaryDirectory("downloads");
  static final ChromeDriver DRIVER = start();

  private Browser() {}

  private static ChromeDriver start() {
    var options = new ChromeOptions();
    // With both programs named, Selenium downloads neither.
    options.setBinary(onPath(System.getProperty("test.browser", "chromium")));
    var service = new ChromeDriverService.Builder().usingDriverExecutable(onPath("chromedriver"));
    options.addArguments(
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--disable-dev-shm-usage",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    options.setExperimentalOption(
        "prefs", Map.of("download.default_directory", DOWNLOADS.toString()));
    options.setCapability(ChromeOptions.LOGGING_PREFS, Map.of("browser", "SEVERE"));
    var driver = new ChromeDriver(service.build(), options);
    Cleanup.atExit(driver::quit);
    return driver;
  }

  static void resize(int width, int height) {
    DRIVER.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
  }

  /** Sets the user's colour scheme: light or dark. */
  static void prefer(String scheme) {
    DRIVER.executeCdpCommand(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
  }

  private static File onPath(String command) {
    return Pattern.compile(File.pathSeparator)
        .splitAsStream(System.getenv("PATH"))
        .map(directory -> Path.of(directory, command))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(
            () -> new IllegalStateException("The browser tests need " + command + " on PATH"))
        .toFile();
  }
}
