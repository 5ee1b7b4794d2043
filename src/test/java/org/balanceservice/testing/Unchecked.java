package org.balanceservice.testing;

import java.time.Duration;
import java.util.concurrent.Callable;

/** For set-up steps whose checked exceptions can only fail the test. */
public final class Unchecked {
  /** A step with no result. */
  public interface Step {
    void run() throws Exception;
  }

  private Unchecked() {}

  public static <T> T get(Callable<T> step) {
    try {
      return step.call();
    } catch (RuntimeException e) {
      throw e;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  public static void run(Step step) {
    get(
        () -> {
          step.run();
          return null;
        });
  }

  /** Lets time pass, as for the length of a fault. To wait for a condition, use Awaitility. */
  public static void sleep(Duration time) {
    run(() -> Thread.sleep(time.toMillis()));
  }
}
