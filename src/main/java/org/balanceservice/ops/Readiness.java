package org.balanceservice.ops;

import org.balanceservice.cache.freshness.Heartbeat;
import org.springframework.boot.availability.ApplicationAvailability;
import org.springframework.boot.availability.AvailabilityState;
import org.springframework.boot.availability.ReadinessState;
import org.springframework.boot.health.application.ReadinessStateHealthIndicator;
import org.springframework.stereotype.Component;

/**
 * Boot's readiness probe, which also fails while other instances can answer and this one can't.
 * When none can, all stay ready: callers then get the service's own 503, or a stale answer that
 * they asked for, and not the load balancer's error.
 */
@Component("readinessStateHealthIndicator")
final class Readiness extends ReadinessStateHealthIndicator {
  private final ApplicationAvailability availability;
  private final Heartbeat heartbeat;

  Readiness(ApplicationAvailability availability, Heartbeat heartbeat) {
    super(availability);
    this.availability = availability;
    this.heartbeat = heartbeat;
  }

  boolean isReady() {
    return getState(availability) == ReadinessState.ACCEPTING_TRAFFIC;
  }

  @Override
  protected AvailabilityState getState(ApplicationAvailability application) {
    return heartbeat.onlyOthersHoldLeases()
        ? ReadinessState.REFUSING_TRAFFIC
        : super.getState(application);
  }
}
