package org.balanceservice.settings;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.diagnostics.FailureAnalyzedException;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.util.ObjectUtils;

/**
 * Stops a start with a bad or misspelt setting. Boot's own check for unknown names passes over
 * environment variables, and its report prints the value, which may be a key.
 */
public final class SettingsCheck {
  /** Every setting, such as {@code balance.cache.ttl}. */
  static final List<String> NAMES = names("balance", BalanceSettings.class).toList();

  private static final Pattern OURS = Pattern.compile("(?i)balance[._].*");
  private static final Pattern INDEX = Pattern.compile("(\\[[0-9]+]|_[0-9]+_?)$");

  /** What Kubernetes gives every pod for each Service whose name starts with "balance". */
  private static final Pattern SERVICE_LINK =
      Pattern.compile(".*_(SERVICE_HOST|SERVICE_PORT_.+|PORT|PORT_[0-9]+_(TCP|UDP|SCTP).*)");

  private SettingsCheck() {}

  /** The settings, or a failure that Boot reports without a stack trace. */
  public static BalanceSettings read(ConfigurableEnvironment environment) {
    for (PropertySource<?> source : environment.getPropertySources()) {
      if (source instanceof EnumerablePropertySource<?> listed) {
        for (String name : listed.getPropertyNames()) {
          if (isMisspelt(name, source)) {
            throw new FailureAnalyzedException(
                name + " is not a setting of this service.",
                "Correct or remove it. The settings are:\n  " + String.join("\n  ", NAMES));
          }
        }
      }
    }
    try {
      return Binder.get(environment).bindOrCreate("balance", BalanceSettings.class);
    } catch (BindException e) {
      throw new FailureAnalyzedException(
          "Invalid "
              + e.getName()
              + " setting: "
              + NestedExceptionUtils.getMostSpecificCause(e).getMessage(),
          "Correct it. docs/settings.md gives each setting's range.");
    }
  }

  private static boolean isMisspelt(String name, PropertySource<?> source) {
    if (!OURS.matcher(name).matches()
        || SERVICE_LINK.matcher(name).matches()
        || ObjectUtils.isEmpty(source.getProperty(name))) {
      return false;
    }
    // Asks Boot whether a source with this name alone would set anything.
    Map<String, Object> alone = Map.of(INDEX.matcher(name).replaceFirst(""), "");
    ConfigurationPropertySource trial =
        ConfigurationPropertySource.from(
            source instanceof SystemEnvironmentPropertySource
                ? new SystemEnvironmentPropertySource(source.getName(), alone)
                : new MapPropertySource(source.getName(), alone));
    return trial != null
        && NAMES.stream()
            .map(ConfigurationPropertyName::of)
            .allMatch(known -> trial.getConfigurationProperty(known) == null);
  }

  private static Stream<String> names(String name, Class<?> type) {
    return type.isRecord()
        ? Arrays.stream(type.getRecordComponents())
            .flatMap(
                part ->
                    names(
                        name + "." + DataObjectPropertyName.toDashedForm(part.getName()),
                        part.getType()))
        : Stream.of(name);
  }
}
