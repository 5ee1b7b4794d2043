package org.balanceservice.service;

import java.time.Duration;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import org.balanceservice.freshness.Messenger;
import org.balanceservice.freshness.Messenger.Notice;
import org.balanceservice.freshness.Roster;

/**
 * Knows whether this instance is the whole fleet, in which case the Redisson lock has nobody to
 * exclude. A newcomer says hello, so that it counts before the roster's next look.
 */
final class Company implements Messenger.Listener, BooleanSupplier {
  private static final long HEARD_FOR = Duration.ofSeconds(2).toNanos();

  private final Roster roster;
  private final Messenger.Listener listener;
  private volatile long heardAt = System.nanoTime() - HEARD_FOR;

  Company(Roster roster, Messenger.Listener listener) {
    this.roster = roster;
    this.listener = listener;
  }

  /** Whether this instance is alone. */
  @Override
  public boolean getAsBoolean() {
    return roster.members().size() == 1 && System.nanoTime() - heardAt >= HEARD_FOR;
  }

  @Override
  public OptionalLong onNotice(Notice notice) {
    heardAt = System.nanoTime();
    return listener.onNotice(notice);
  }

  @Override
  public void onConfirmation(long number, long member) {
    listener.onConfirmation(number, member);
  }
}
