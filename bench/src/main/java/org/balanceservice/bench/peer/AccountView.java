package org.balanceservice.bench.peer;

/** What a peer caches and answers. Public, since the caches' serialisers construct it. */
public record AccountView(String accountId, String balance, String currency, long version) {}
