package org.balanceservice.freshness;

import java.time.Duration;

/**
 * What an instance knows of one history. The member id belongs to the epoch, so a confirmation can
 * never vouch for floors that a later epoch does not have.
 */
final class Epoch {
  static final long NO_MEMBER = 0;

  final long history;
  final Duration lease;
  final Floors floors;
  volatile long member = NO_MEMBER;

  Epoch(long history, Duration lease, Floors floors) {
    this.history = history;
    this.lease = lease;
    this.floors = floors;
  }
}
