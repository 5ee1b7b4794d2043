package org.balanceservice.cache.invalidation;

import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.balanceservice.cache.freshness.Change;
import org.balanceservice.cache.freshness.Lease;

/** The changes that no instance has swept yet. */
public interface ChangeLog {
  /** A change, and when it was made. */
  record Entry(Change change, Instant time) {}

  /**
   * Hands over, a page at a time, the unswept changes that the lease has applied. A page for which
   * the consumer throws comes again in a later call, on any instance.
   *
   * @return false if some are left, or another instance is at work
   */
  boolean drain(Lease lease, Consumer<List<Entry>> sweep);
}
