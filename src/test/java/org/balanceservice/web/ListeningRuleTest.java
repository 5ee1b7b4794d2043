package org.balanceservice.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.diagnostics.FailureAnalyzedException;
import org.springframework.core.env.AbstractEnvironment;
import org.springframework.core.env.Environment;
import org.springframework.core.env.MapPropertySource;

class ListeningRuleTest {
  private static final String JWT = "spring.security.oauth2.resourceserver.jwt.";

  private final Map<String, Object> settings = new HashMap<>();

  @ParameterizedTest
  @CsvSource({
    "false, false, , 127.0.0.1",
    "true, false, , 127.0.0.1",
    "false, true, , 127.0.0.1",
    "false, false, '', 127.0.0.1",
    "false, false, ::1, ::1",
    "true, true, , ",
    "true, true, 0.0.0.0, 0.0.0.0"
  })
  void onlyKeysAndADatasourceTogetherOpenOtherAddresses(
      boolean keys, boolean datasource, String given, String listensOn) {
    assertThat(address(keys, datasource, given)).isEqualTo(listensOn);
  }

  @ParameterizedTest
  @CsvSource({"false, false, 0.0.0.0", "true, false, ::", "false, true, 192.0.2.1"})
  void anotherAddressIsRefusedWithoutBoth(boolean keys, boolean datasource, String given) {
    assertThatThrownBy(() -> address(keys, datasource, given))
        .hasMessageContaining("loopback only");
  }

  @ParameterizedTest
  @CsvSource({
    "server.tomcat.threads.max, server.jetty.threads.max",
    "server.tomcat.keep-alive-timeout, server.jetty.connection-idle-timeout",
    "spring.mvc.servlet.path, server.servlet.context-path",
    "spring.security.user.name, balance.callers"
  })
  void aSettingThatWouldDoNothingIsRefusedWithItsSuccessor(String name, String successor) {
    settings.put(name, "1");
    assertThatThrownBy(() -> address(true, true, null))
        .hasMessageContaining(name)
        .isInstanceOf(FailureAnalyzedException.class)
        .hasMessageContaining(successor);
  }

  @Test
  void anIssuerStandsInForKeysButOnlyWithAnAudience() {
    settings.put("spring.security.oauth2.resourceserver.jwt.issuer-uri", "https://issuer.invalid");
    assertThatThrownBy(() -> address(false, true, null)).hasMessageContaining("audiences");
    settings.put("spring.security.oauth2.resourceserver.jwt.audiences", "balance");
    assertThat(address(false, true, null)).isNull();
  }

  @ParameterizedTest
  @CsvSource({"jwk-set-uri, https://issuer.invalid/keys", "public-key-location, file:key.pem"})
  void anIssuersKeysAloneAreRefusedBecauseOtherIssuersMayShareThem(String name, String value) {
    settings.put(JWT + name, value);
    settings.put(JWT + "audiences", "balance");
    assertThatThrownBy(() -> address(false, true, null)).hasMessageContaining(JWT + "issuer-uri");
    settings.put(JWT + "issuer-uri", "https://issuer.invalid");
    assertThat(address(false, true, null)).isNull();
  }

  @Test
  void twoSourcesOfKeysAreRefused() {
    settings.put(JWT + "issuer-uri", "https://issuer.invalid");
    settings.put(JWT + "audiences", "balance");
    settings.put(JWT + "jwk-set-uri", "https://issuer.invalid/keys");
    settings.put(JWT + "public-key-location", "file:key.pem");
    assertThatThrownBy(() -> address(false, true, null))
        .hasMessageContaining("public-key-location can't be honoured");
  }

  @Test
  void theManagementPortStaysOnLoopbackToo() {
    settings.put("management.server.port", "9090");
    assertThat(environment(false, true, null).getProperty("management.server.address"))
        .isEqualTo("127.0.0.1");
    settings.put("management.server.address", "0.0.0.0");
    assertThatThrownBy(() -> address(false, true, null)).hasMessageContaining("loopback only");
  }

  private String address(boolean keys, boolean datasource, String given) {
    return environment(keys, datasource, given).getProperty("server.address");
  }

  private Environment environment(boolean keys, boolean datasource, String given) {
    settings.put("balance.api-keys.monitor", keys ? "k".repeat(32) : "");
    settings.put("spring.datasource.url", datasource ? "jdbc:h2:file:./balance" : "");
    if (given != null) {
      settings.put("server.address", given);
    }
    var environment = new AbstractEnvironment() {};
    environment.getPropertySources().addFirst(new MapPropertySource("test", settings));
    new ListeningRule().postProcessEnvironment(environment, new SpringApplication());
    return environment;
  }
}
