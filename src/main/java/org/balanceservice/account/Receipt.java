package org.balanceservice.account;

/** The answer to a write that succeeded, now or under the same idempotency key before. */
public record Receipt(Kind kind, Balance balance, boolean replayed) {}
