package org.balanceservice.support;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.LoggerFactory;
import org.springframework.boot.task.ThreadPoolTaskSchedulerBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/** Background work runs on Spring's scheduler. */
@Configuration(proxyBeanMethods = false)
@EnableScheduling
class Scheduling {
  /**
   * A pool, also with {@code spring.threads.virtual.enabled}. Boot would then choose a scheduler
   * that runs all jobs with a fixed delay on one thread, where a long one stalls the rest.
   */
  @Bean
  ThreadPoolTaskScheduler taskScheduler(ThreadPoolTaskSchedulerBuilder builder) {
    ThreadPoolTaskScheduler scheduler = builder.build();
    scheduler.setPoolSize(Math.max(scheduler.getPoolSize(), 12));
    // A task that an outage fails runs again and again, so each kind of failure is logged rarely.
    Map<Class<?>, QuietLog> logs = new ConcurrentHashMap<>();
    scheduler.setErrorHandler(
        failure ->
            logs.computeIfAbsent(
                    failure.getClass(),
                    kind -> new QuietLog(LoggerFactory.getLogger(Scheduling.class)))
                .warn("Background work failed", failure));
    // No interrupts: one during H2's file I/O closes the database for everyone.
    scheduler.setWaitForTasksToCompleteOnShutdown(true);
    scheduler.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    scheduler.setAwaitTerminationSeconds(5);
    return scheduler;
  }
}
