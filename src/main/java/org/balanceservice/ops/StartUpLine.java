package org.balanceservice.ops;

import org.balanceservice.settings.BalanceSettings;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.event.ApplicationStartedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** Tells the operator which parts are on. */
@Component
record StartUpLine(StatusReport report, BalanceSettings settings) {
  private static final Logger log = LoggerFactory.getLogger(StartUpLine.class);

  @EventListener(ApplicationStartedEvent.class)
  void announce() {
    Status status = report.now();
    log.info(
        "Database {}, near cache {}, Bloom gate {}, Redis and its lock {}, Kafka {}, feed {}, lease {} ms",
        status.database().kind(),
        status.near().capacity() > 0 ? "on (" + status.near().capacity() + " entries)" : "off",
        onOrOff(status.gate().state()),
        onOrOff(status.redis().state()),
        settings.feed().enabled() ? "on" : onOrOff(status.retry().kafka()),
        settings.feed().enabled() ? "on" : "off",
        status.lease().lengthMillis());
  }

  private static String onOrOff(String state) {
    return state.equals("off") ? "off" : "on";
  }
}
