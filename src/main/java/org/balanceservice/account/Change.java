package org.balanceservice.account;

/** The fact that an account has reached a version. */
public record Change(AccountId id, long version) {}
