package org.balanceservice.web;

import static org.balanceservice.web.TokenConfiguration.JWT;

import java.net.InetAddress;
import java.util.Map;
import java.util.stream.Stream;
import org.balanceservice.settings.BalanceSettings;
import org.balanceservice.settings.RefusedSettings;
import org.balanceservice.settings.SettingsCheck;
import org.springframework.boot.EnvironmentPostProcessor;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.actuate.autoconfigure.web.server.ManagementPortType;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.diagnostics.FailureAnalyzedException;
import org.springframework.boot.security.oauth2.server.resource.autoconfigure.OAuth2ResourceServerProperties;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.util.StringUtils;

/**
 * Keeps the service on loopback until it can tell callers apart and has a database that someone
 * chose, and refuses server settings that would do nothing. It runs before any port or database is
 * opened.
 */
final class ListeningRule implements EnvironmentPostProcessor {
  private static final String JETTY =
      "The server is Jetty. Use server.jetty.threads.max for threads.max,"
          + " server.jetty.connection-idle-timeout for connection-timeout and keep-alive-timeout,"
          + " server.jetty.max-connections, server.jetty.accesslog.*, and"
          + " server.forward-headers-strategy for remoteip.*. Remove the others.";
  private static final Map<String, String> UNSUPPORTED =
      Map.of(
          "server.tomcat", JETTY,
          "management.server.tomcat", "Use management.server.jetty.*.",
          "spring.mvc.servlet.path", "Use server.servlet.context-path.",
          "spring.security.user", "Use balance.callers.* for named keys.",
          "spring.security.oauth2.resourceserver.opaquetoken", "Use " + JWT + ".*.");

  @Override
  public void postProcessEnvironment(
      ConfigurableEnvironment environment, SpringApplication application) {
    BalanceSettings settings = SettingsCheck.read(environment);
    UNSUPPORTED.forEach((name, cure) -> RefusedSettings.refuse(environment, cure, name));
    boolean knowsCallers =
        takesTokens(environment) || settings.apiKeys().any() || settings.callers().any();
    if (!knowsCallers || !hasDatabase(environment)) {
      keepOnLoopback(environment, "server.address");
      if (ManagementPortType.get(environment) == ManagementPortType.DIFFERENT) {
        keepOnLoopback(environment, "management.server.address");
      }
    }
  }

  private static boolean hasDatabase(Environment environment) {
    return Stream.of("spring.datasource.url", "spring.datasource.hikari.jdbc-url")
        .anyMatch(
            name ->
                Binder.get(environment)
                    .bind(name, String.class)
                    .map(StringUtils::hasText)
                    .orElse(false));
  }

  /**
   * Without an issuer, a token of any other tenant that shares its keys would do. Without an
   * audience, a token for any other service would.
   */
  private static boolean takesTokens(Environment environment) {
    if (!RefusedSettings.isSet(environment, JWT)) {
      return false;
    }
    var jwt = Binder.get(environment).bindOrCreate(JWT, OAuth2ResourceServerProperties.Jwt.class);
    if (!StringUtils.hasText(jwt.getIssuerUri()) || jwt.getAudiences().isEmpty()) {
      throw new FailureAnalyzedException(
          "Tokens need both " + JWT + ".issuer-uri and " + JWT + ".audiences.",
          "Set them to the iss and aud of your tokens, or remove " + JWT + ".*.");
    }
    if (StringUtils.hasText(jwt.getJwkSetUri())) {
      RefusedSettings.refuse(
          environment, "The keys come from jwk-set-uri.", JWT + ".public-key-location");
    }
    return true;
  }

  private static void keepOnLoopback(ConfigurableEnvironment environment, String name) {
    var address = Binder.get(environment).bind(name, InetAddress.class);
    if (!address.isBound()) {
      environment
          .getPropertySources()
          .addFirst(new MapPropertySource("loopback " + name, Map.of(name, "127.0.0.1")));
    } else if (!address.get().isLoopbackAddress()) {
      throw new FailureAnalyzedException(
          "Without both API keys and a datasource, the service listens on loopback only, and %s is %s."
              .formatted(name, address.get().getHostAddress()),
          "Set balance.api-keys.* or a token issuer, and spring.datasource.url, or remove "
              + name
              + ".");
    }
  }
}
