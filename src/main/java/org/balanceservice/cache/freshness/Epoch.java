package org.balanceservice.cache.freshness;

import java.time.Duration;

/** What an instance knows of one timeline. Nothing in it has a meaning on another. */
public record Epoch(long timeline, Duration leaseLength, Floors floors, Settlement settlement) {}
