package org.balanceservice.cache;

import java.util.OptionalLong;

/**
 * The answer for one id.
 *
 * @param ageSeconds present only when the caller's {@code max-stale} was needed
 */
public record Reading(String id, Cached value, Tier tier, OptionalLong ageSeconds) {}
