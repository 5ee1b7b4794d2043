package org.balanceservice.cache.redis;

import org.balanceservice.cache.FleetLock;
import org.balanceservice.cache.RedisHealth;
import org.balanceservice.cache.SharedCache;
import org.balanceservice.cache.freshness.Messenger;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;

/** A deployment with no Redis. */
@Configuration(proxyBeanMethods = false)
@Conditional(RedisConfigured.Not.class)
class NoRedisConfiguration {
  @Bean
  SharedCache sharedCache() {
    return SharedCache.NONE;
  }

  @Bean
  FleetLock fleetLock() {
    return FleetLock.NONE;
  }

  @Bean
  Messenger messenger() {
    return Messenger.NONE;
  }

  @Bean
  RedisHealth redisHealth() {
    return RedisHealth.OFF;
  }
}
