package org.balanceservice.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.balanceservice.settings.BalanceSettings.Bloom;
import org.balanceservice.settings.BalanceSettings.Caching;
import org.balanceservice.settings.BalanceSettings.Keys;
import org.balanceservice.settings.BalanceSettings.Loads;
import org.balanceservice.settings.BalanceSettings.OnWrite;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.diagnostics.FailureAnalyzedException;
import org.springframework.core.env.AbstractEnvironment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

class SettingsCheckTest {
  private static final String KEY = "secret".repeat(6);
  private static final BalanceSettings DEFAULTS =
      new BalanceSettings(
          new Keys(List.of(), List.of(), List.of(), List.of(), List.of()),
          new Keys(List.of(), List.of(), List.of(), List.of(), List.of()),
          "balance",
          true,
          new BalanceSettings.Feed(false),
          "CNY",
          new Caching(
              Duration.ofMinutes(10), Duration.ofSeconds(60), 1_000_000, OnWrite.INVALIDATE),
          new Bloom(true),
          new Loads(8),
          null,
          Duration.ofSeconds(1));

  @ParameterizedTest
  @ValueSource(
      strings = {
        "BALANCER_MODE",
        "BALANCE_PORT",
        "BALANCE_PORT_8080_TCP",
        "BALANCE_PORT_8080_TCP_ADDR",
        "BALANCE_SERVICE_HOST",
        "BALANCE_SERVICE_PORT",
        "BALANCE_SERVICE_PORT_HTTP",
        "BALANCE_SERVICE_SERVICE_HOST",
        "BALANCE_CACHE_PORT",
        "BALANCE_DATABASE_SERVICE_HOST"
      })
  void aVariableOfKubernetesOrOfAnotherProgramLeavesTheDefaults(String name) {
    assertThat(read(name, "tcp://192.0.2.1:8080")).isEqualTo(DEFAULTS);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "balance.api-keys.read",
        "balance.apiKeys.read[0]",
        "BALANCE_API_KEYS_READ",
        "BALANCE_APIKEYS_READ",
        "BALANCE_API_KEYS_READ_0"
      })
  void keysAreTakenInEachSpellingAndNeverShown(String name) {
    BalanceSettings settings = read(name, KEY);
    assertThat(settings.apiKeys().read()).containsExactly(KEY);
    assertThat(settings.toString()).doesNotContain(KEY);
  }

  @ParameterizedTest
  @CsvSource({
    "BALANCE_CACHE_ON_WRITE, invalidate-first, onWrite=INVALIDATE_FIRST",
    "BALANCE_CACHE_ONWRITE, update, onWrite=UPDATE",
    "BALANCE_CACHE_TTL, 1h, ttl=PT1H",
    "BALANCE_CACHE_ABSENT_TTL, 5s, absentTtl=PT5S",
    "BALANCE_CACHE_NEAR_SIZE, 0, nearSize=0",
    "BALANCE_BLOOM_ENABLED, false, enabled=false",
    "BALANCE_DATABASE_MAX_LOADS, 3, maxLoads=3",
    "BALANCE_DEFAULT_CURRENCY, EUR, defaultCurrency=EUR",
    "BALANCE_RATE_LIMIT, 50, rateLimit=50",
    "BALANCE_LEASE, 500ms, lease=PT0.5S"
  })
  void eachSettingCanBeAVariable(String name, String value, String effect) {
    assertThat(read(name, value).toString()).contains(effect);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "balance.api-keys",
        "balance.api-keys.raed",
        "balance.api.keys.read",
        "balance.cache.size",
        "BALANCE_API_KEY",
        "BALANCE_API_KEYS",
        "BALANCE_API_KEY_READ",
        "BALANCE_CAHCE_TTL"
      })
  void aMisspeltNameIsRefusedWithoutItsValue(String name) {
    assertRefused(name, KEY, name + " is not a setting");
  }

  @ParameterizedTest
  @CsvSource({
    "BALANCE_API_KEYS_ADMIN, secret, balance.api-keys.admin must be at least 32",
    "balance.api-keys.read, a secret of 32 characters with spaces, balance.api-keys.read must",
    "balance.api-keys.read[1], secretsecretsecretsecretsecretsecret, balance.api-keys.read",
    "BALANCE_CACHE_ON_WRITE, through, balance.cache.on-write",
    "balance.cache.ttl, soon, balance.cache.ttl",
    "balance.cache.ttl, 8d, balance.cache.ttl must be between",
    "balance.cache.absent-ttl, 0s, balance.cache.absent-ttl must be between",
    "balance.cache.near-size, -1, balance.cache.near-size must be",
    "balance.bloom.enabled, maybe, balance.bloom.enabled",
    "balance.database.max-loads, 0, balance.database.max-loads must be",
    "balance.default-currency, yuan, balance.default-currency",
    "balance.callers.read, secretsecretsecretsecretsecretsecret, must be NAME:KEY",
    "balance.namespace, a*b, balance.namespace must be",
    "balance.rate-limit, 0, balance.rate-limit must be",
    "balance.lease, 1, balance.lease must be between"
  })
  void aBadValueIsRefusedByTheSettingsName(String name, String value, String message) {
    assertRefused(name, value, message);
  }

  @Test
  void theManualListsEverySetting() throws IOException {
    assertThat(Files.readString(Path.of("docs/settings.md")))
        .contains(SettingsCheck.NAMES.stream().map(name -> "`" + name + "`").toList());
  }

  private static void assertRefused(String name, String value, String message) {
    assertThatThrownBy(() -> read(name, value))
        .isInstanceOf(FailureAnalyzedException.class)
        .hasMessageContaining(message)
        .hasMessageNotContaining("secret")
        .hasNoCause();
  }

  private static BalanceSettings read(String name, String value) {
    var environment = new AbstractEnvironment() {};
    environment
        .getPropertySources()
        .addFirst(
            name.startsWith("BALANCE")
                ? new SystemEnvironmentPropertySource(
                    StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME,
                    Map.of(name, value))
                : new MapPropertySource("file", Map.of(name, value)));
    return SettingsCheck.read(environment);
  }
}
