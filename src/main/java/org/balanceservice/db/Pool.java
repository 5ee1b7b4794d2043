package org.balanceservice.db;

import java.time.Duration;
import java.util.Locale;

/**
 * Each kind of work has its own connections, so that none can starve another. Reads in particular
 * can never take a connection from a write or from the heartbeat.
 */
public enum Pool {
  /** Every read for a client, the gate and warm-up. Its size is {@code max-loads}. */
  LOADS(0, Duration.ofSeconds(3), Duration.ofSeconds(2)),
  /** Groups of writes. One waits out another instance's slice of a batch, and no longer lock. */
  WRITES(1, Duration.ofSeconds(3), Duration.ofMillis(200)),
  HEARTBEAT(1, Duration.ofSeconds(2), Duration.ofSeconds(1)),
  /** Work that is safe to lose and to repeat, and so does not wait for the disk. */
  BACKGROUND(2, Duration.ofSeconds(4), Duration.ofSeconds(1)),
  /** Migrations, import, export, and whatever else reads whole tables. */
  BULK(2, Duration.ofMinutes(15), Duration.ofSeconds(10));

  final int size;
  final Duration statementTimeout;
  final Duration lockTimeout;

  Pool(int size, Duration statementTimeout, Duration lockTimeout) {
    this.size = size;
    this.statementTimeout = statementTimeout;
    this.lockTimeout = lockTimeout;
  }

  String label() {
    return "balance-" + name().toLowerCase(Locale.ROOT);
  }
}
