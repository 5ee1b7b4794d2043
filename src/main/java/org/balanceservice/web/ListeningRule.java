package org.balanceservice.web;

import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.balanceservice.settings.BalanceSettings;
import org.springframework.boot.EnvironmentPostProcessor;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.util.StringUtils;

/** Keeps the service on loopback until it has keys and a database that someone chose. */
final class ListeningRule implements EnvironmentPostProcessor {
  @Override
  public void postProcessEnvironment(
      ConfigurableEnvironment environment, SpringApplication application) {
    Binder binder = Binder.get(environment);
    BalanceSettings.ApiKeys keys =
        binder.bindOrCreate("balance.api-keys", BalanceSettings.ApiKeys.class);
    boolean hasKeys =
        Stream.of(keys.monitor(), keys.read(), keys.adjust(), keys.write(), keys.admin())
            .anyMatch(scope -> !scope.isEmpty());
    boolean mayBeReached =
        hasKeys && StringUtils.hasText(environment.getProperty("spring.datasource.url"));
    var address = binder.bind("server.address", InetAddress.class);
    if (!mayBeReached && !address.isBound()) {
      environment
          .getPropertySources()
          .addFirst(new MapPropertySource("loopback", Map.of("server.address", "127.0.0.1")));
    } else if (!mayBeReached && !address.get().isLoopbackAddress()) {
      throw new IllegalStateException(
          "To listen on "
              + address.get().getHostAddress()
              + ", set balance.api-keys.* and spring.datasource.url. Without both, the service listens on loopback only.");
    }
    for (String unsupported :
        List.of(
            "management.server.port", "server.servlet.context-path", "spring.mvc.servlet.path")) {
      if (StringUtils.hasText(environment.getProperty(unsupported))) {
        throw new IllegalStateException(
            unsupported + " is not supported: the access rules cover one port and fixed paths.");
      }
    }
  }
}
