package org.balanceservice.settings;

import java.util.Map;
import java.util.Optional;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.diagnostics.FailureAnalyzedException;
import org.springframework.core.env.Environment;
import org.springframework.util.StringUtils;

/** Stops the start if a setting is given that the service would otherwise have to ignore. */
public final class RefusedSettings {
  private RefusedSettings() {}

  /**
   * Refuses each of the settings, and every one under it, however it is spelt.
   *
   * @param advice why, and what to do instead
   * @param settings each a name, followed by {@code =value} if that one value is fine
   */
  public static void refuse(Environment environment, String advice, String... settings) {
    for (String setting : settings) {
      String[] parts = setting.split("=", 2);
      Optional<String> given = given(environment, parts[0]);
      if (given.isPresent()
          && (parts.length == 1 || !parts[1].equalsIgnoreCase(value(environment, parts[0])))) {
        throw new FailureAnalyzedException(
            given.get() + " can't be honoured. " + advice, "Remove or correct the setting.");
      }
    }
  }

  /** Whether this setting, or any under it, has a value. An empty one counts as none. */
  public static boolean isSet(Environment environment, String name) {
    return given(environment, name).isPresent();
  }

  private static Optional<String> given(Environment environment, String name) {
    if (StringUtils.hasText(value(environment, name))) {
      return Optional.of(name);
    }
    return Binder.get(environment)
        .bind(name, Bindable.mapOf(String.class, String.class))
        .orElse(Map.of())
        .entrySet()
        .stream()
        .filter(setting -> !setting.getValue().isEmpty())
        .map(setting -> name + "." + setting.getKey())
        .findFirst();
  }

  private static String value(Environment environment, String name) {
    return Binder.get(environment).bind(name, String.class).orElse("");
  }
}
