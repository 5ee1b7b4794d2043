package org.balanceservice.cache;

import java.util.OptionalLong;
import org.balanceservice.account.Balance;
import org.jspecify.annotations.Nullable;

/** A balance, or its absence, with what the freshness test needs to judge it. */
public final class Cached {
  private final Balance balance;
  private final long history;
  private final long expiresAt;
  private volatile long ticket;
  private volatile long confirmedAt = Long.MIN_VALUE;
  private volatile byte @Nullable [] json;

  /**
   * @param history the name of the database history that the balance was read from
   * @param ticket the ticket that the instance held before it read the balance
   * @param expiresAt in milliseconds of the wall clock
   */
  public Cached(Balance balance, long history, long ticket, long expiresAt) {
    this.balance = balance;
    this.history = history;
    this.ticket = ticket;
    this.expiresAt = expiresAt;
  }

  public Balance balance() {
    return balance;
  }

  public long history() {
    return history;
  }

  public long ticket() {
    return ticket;
  }

  public long expiresAt() {
    return expiresAt;
  }

  /** When this instance last knew the value to be fresh, in monotonic nanoseconds, if ever. */
  public OptionalLong confirmedAt() {
    long at = confirmedAt;
    return at == Long.MIN_VALUE ? OptionalLong.empty() : OptionalLong.of(at);
  }

  /** Records a passed freshness test. Racing callers may each win: every pair is true. */
  public void confirm(long leaseTicket, long leaseStart) {
    if (confirmedAt != leaseStart) {
      ticket = Math.max(ticket, leaseTicket);
      confirmedAt = leaseStart;
    }
  }

  /** The response body, encoded once per version. Callers must not change it. */
  public byte[] json() {
    byte[] encoded = json;
    if (encoded == null) {
      encoded = balance.json();
      json = encoded;
    }
    return encoded;
  }
}
