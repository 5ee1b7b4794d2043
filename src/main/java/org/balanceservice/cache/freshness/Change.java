package org.balanceservice.cache.freshness;

/** The fact that an id has reached a version. */
public record Change(String id, long version) {}
