package org.balanceservice.ops;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.platform.Tour.patiently;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import org.aopalliance.intercept.MethodInterceptor;
import org.balanceservice.cache.freshness.FleetLog;
import org.balanceservice.platform.Tour;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.ServiceContext;
import org.balanceservice.testing.Setup;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.scheduling.TaskScheduler;

/** Scheduled jobs and the heartbeat go on, or the instance says that they don't. */
class BackgroundWorkIT {
  @AutoClose
  private static final ServiceContext service =
      Setup.of().set("spring.threads.virtual.enabled", true).start(FailingLog.class);

  private final Api api = service.api();

  /** Boot acts on the setting from Java 21. The next test has the same cause on every Java. */
  @Test
  void withVirtualThreadsALongJobHoldsUpNoOtherWork() {
    var started = new CountDownLatch(1);
    var finish = new CountDownLatch(1);
    Runnable longJob =
        () -> {
          started.countDown();
          Uninterruptibles.awaitUninterruptibly(finish);
        };
    var job = service.bean(TaskScheduler.class).scheduleWithFixedDelay(longJob, Duration.ofDays(1));
    try {
      patiently().until(() -> started.getCount() == 0);
      Tour.take(api, api);
    } finally {
      finish.countDown();
      job.cancel(false);
    }
  }

  @Test
  void theSchedulerIsNotLeftToBootWhichWouldChooseItByTheJavaVersion() {
    var beans = service.context().getBeanFactory();
    assertThat(beans.getBeanNamesForType(TaskScheduler.class))
        .singleElement()
        .extracting(name -> beans.getBeanDefinition(name).getFactoryBeanName())
        .isEqualTo("scheduling");
  }

  @Test
  void theHeartbeatGoesOnAfterAnError() {
    service.bean(FailingLog.class).failOnce(new StackOverflowError());

    Tour.answered(() -> api.put("after-an-error", "1")).expect(201);
    api.send("GET", "/actuator/health/liveness").expect(200);
  }

  @Test
  void livenessFailsIfTheHeartbeatEndsAllTheSame() {
    class Unreportable extends LinkageError {
      @Override
      public String getMessage() {
        throw new OutOfMemoryError("No room for a message");
      }
    }
    try (ServiceContext own = Setup.of().start(FailingLog.class)) {
      own.bean(FailingLog.class).failOnce(new Unreportable());

      patiently().until(() -> own.api().send("GET", "/actuator/health/liveness").status() == 503);
      patiently().until(() -> !own.api().isReady());
    }
  }

  /** Throws an error into a beat. */
  static final class FailingLog implements BeanPostProcessor {
    private final AtomicReference<Error> next = new AtomicReference<>();

    void failOnce(Error error) {
      next.set(error);
      patiently().until(() -> next.get() == null);
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
      if (!(bean instanceof FleetLog)) {
        return bean;
      }
      var failing = new ProxyFactory(bean);
      failing.addAdvice(
          (MethodInterceptor)
              call -> {
                boolean inBeat = Thread.currentThread().getName().equals("balance-heartbeat");
                Error error = inBeat ? next.getAndSet(null) : null;
                if (error != null) {
                  throw error;
                }
                return call.proceed();
              });
      return failing.getProxy();
    }
  }
}
