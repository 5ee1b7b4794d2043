package org.balanceservice.web;

import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import org.balanceservice.settings.SettingsCheck;
import org.springframework.boot.EnvironmentPostProcessor;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.diagnostics.FailureAnalyzedException;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.util.StringUtils;

/**
 * Keeps the service on loopback until it has keys and a database that someone chose. It runs before
 * any port or database is opened.
 */
final class ListeningRule implements EnvironmentPostProcessor {
  private static final List<String> UNSUPPORTED =
      List.of("management.server.port", "server.servlet.context-path", "spring.mvc.servlet.path");

  @Override
  public void postProcessEnvironment(
      ConfigurableEnvironment environment, SpringApplication application) {
    boolean mayBeReached =
        SettingsCheck.read(environment).apiKeys().any()
            && StringUtils.hasText(environment.getProperty("spring.datasource.url"));
    var address = Binder.get(environment).bind("server.address", InetAddress.class);
    if (!mayBeReached && !address.isBound()) {
      environment
          .getPropertySources()
          .addFirst(new MapPropertySource("loopback", Map.of("server.address", "127.0.0.1")));
    } else if (!mayBeReached && !address.get().isLoopbackAddress()) {
      throw new FailureAnalyzedException(
          "Without both API keys and a datasource, the service listens on loopback only, and"
              + " server.address is "
              + address.get().getHostAddress()
              + ".",
          "Set balance.api-keys.* and spring.datasource.url, or remove server.address.");
    }
    for (String name : UNSUPPORTED) {
      if (StringUtils.hasText(environment.getProperty(name))) {
        throw new FailureAnalyzedException(
            name + " is not supported: the access rules cover one port and fixed paths.",
            "Remove it.");
      }
    }
  }
}
