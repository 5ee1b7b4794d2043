package org.balanceservice.service;

import java.util.List;
import org.balanceservice.freshness.Freshness;
import org.balanceservice.freshness.Messenger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.event.ApplicationStartedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** Tells the fleet that this instance is here, and the operator which parts are on. */
@Component
final class Arrival {
  private static final Logger log = LoggerFactory.getLogger(Arrival.class);

  private final StatusReport report;
  private final Freshness freshness;
  private final Messenger messenger;

  Arrival(StatusReport report, Freshness freshness, Messenger messenger) {
    this.report = report;
    this.freshness = freshness;
    this.messenger = messenger;
  }

  @EventListener(ApplicationStartedEvent.class)
  void announce() {
    // An empty notice, under a number that no write uses: see Company.
    messenger.announce(new Messenger.Notice(freshness.lastLease().history(), 0, List.of()));
    Status status = report.now();
    log.info(
        "Database {}, near cache {}, Bloom gate {}, Redis and its lock {}, Kafka {}, lease {} ms",
        status.database().kind(),
        status.near().capacity() > 0 ? "on (" + status.near().capacity() + " entries)" : "off",
        onOrOff(status.gate().state()),
        onOrOff(status.redis().state()),
        onOrOff(status.retry().kafka()),
        status.lease().lengthMillis());
  }

  private static String onOrOff(String state) {
    return state.equals("off") ? "off" : "on";
  }
}
