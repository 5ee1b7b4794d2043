package org.balanceservice.web;

import org.balanceservice.settings.RefusedSettings;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.AutoConfigurationImportFilter;
import org.springframework.boot.autoconfigure.AutoConfigurationMetadata;
import org.springframework.context.EnvironmentAware;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;

/**
 * Leaves Boot's OpenTelemetry support out until one of its settings is given. Otherwise each
 * request would make spans that go nowhere, and metrics would be pushed to localhost.
 */
final class TelemetryOnDemand implements AutoConfigurationImportFilter, EnvironmentAware {
  private boolean traces;
  private boolean pushesMetrics;

  /** Holds when tracing is set up. */
  static final class Tracing implements Condition {
    @Override
    public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
      return traces(context.getEnvironment());
    }
  }

  @Override
  public void setEnvironment(Environment environment) {
    traces = traces(environment);
    pushesMetrics = RefusedSettings.isSet(environment, "management.otlp.metrics");
  }

  @Override
  public boolean[] match(@Nullable String[] classes, AutoConfigurationMetadata metadata) {
    boolean[] wanted = new boolean[classes.length];
    for (int i = 0; i < classes.length; i++) {
      String name = String.valueOf(classes[i]);
      wanted[i] =
          name.contains(".metrics.autoconfigure.export.otlp.")
              ? pushesMetrics
              : traces || !(name.contains(".tracing.") || name.contains(".opentelemetry."));
    }
    return wanted;
  }

  static boolean traces(Environment environment) {
    return RefusedSettings.isSet(environment, "management.opentelemetry")
        || RefusedSettings.isSet(environment, "management.tracing");
  }
}
