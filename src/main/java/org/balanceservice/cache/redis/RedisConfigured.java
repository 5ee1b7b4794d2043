package org.balanceservice.cache.redis;

import java.util.List;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Whether a setting says where Redis is. Boot's default of localhost doesn't count. */
public final class RedisConfigured implements Condition {
  @Override
  public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
    Binder binder = Binder.get(context.getEnvironment());
    return Stream.of(
            "host", "port", "url", "sentinel.nodes", "cluster.nodes", "masterreplica.nodes")
        .flatMap(
            name ->
                binder
                    .bind("spring.data.redis." + name, Bindable.listOf(String.class))
                    .orElse(List.of())
                    .stream())
        .anyMatch(value -> !value.isBlank());
  }

  /** The opposite. */
  static final class Not implements Condition {
    @Override
    public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
      return !new RedisConfigured().matches(context, metadata);
    }
  }
}
