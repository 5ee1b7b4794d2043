package org.balanceservice.service;

import java.util.OptionalLong;
import org.balanceservice.account.Balance;
import org.balanceservice.cache.Cached;

/**
 * The answer for one account.
 *
 * @param ageSeconds present only when the caller's {@code max-stale} was needed
 */
public record Reading(Cached value, Tier tier, OptionalLong ageSeconds) {
  public Balance balance() {
    return value.balance();
  }
}
