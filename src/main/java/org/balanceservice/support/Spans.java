package org.balanceservice.support;

import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.observation.ObservationView;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Adds spans to a request that is being traced, and costs any other next to nothing. */
@Component
public record Spans(ObservationRegistry registry) {
  public static final Spans NONE = new Spans(ObservationRegistry.NOOP);

  /** Starts a span under this thread's current one. Any thread may stop it. */
  public Observation start(String name) {
    return start(name, registry.getCurrentObservation());
  }

  /** This thread's current span, for work that goes on in another thread. */
  public Observation current() {
    return Objects.requireNonNullElse(registry.getCurrentObservation(), Observation.NOOP);
  }

  /** Stops the span when the work ends. */
  public static <T> CompletableFuture<T> until(CompletableFuture<T> work, Observation span) {
    return span.isNoop()
        ? work
        : work.whenComplete(
            (result, failure) -> (failure == null ? span : span.error(failure)).stop());
  }

  /** Stops a span, and starts the next under the same parent. */
  public Observation follow(Observation span, String name) {
    span.stop();
    return span.isNoop() ? span : start(name, span.getContextView().getParentObservation());
  }

  public Observation start(String name, @Nullable ObservationView parent) {
    if (!(parent instanceof Observation running) || running.isNoop()) {
      return Observation.NOOP;
    }
    return Observation.createNotStarted(name, registry).parentObservation(running).start();
  }
}
