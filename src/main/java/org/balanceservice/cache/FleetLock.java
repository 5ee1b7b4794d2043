package org.balanceservice.cache;

import java.time.Duration;
import java.util.List;

/** Lets one instance of the fleet load an id. When it fails the cost is a duplicate load. */
public interface FleetLock {
  /** A lock whose holder stalls or dies is gone after this long. */
  Duration LEASE = Duration.ofSeconds(1);

  /** For a deployment with no Redis. */
  FleetLock NONE = (timeline, ids) -> new Claim(ids, () -> {});

  /**
   * The ids that the caller may load.
   *
   * @param release frees their locks from any thread; never blocks and never throws
   */
  record Claim(List<String> ids, Runnable release) {}

  /**
   * Tries each id's lock once, without waiting for its holder. An id is left out only when another
   * holder is known to have it, so a failure grants it.
   */
  Claim tryLock(long timeline, List<String> ids);
}
