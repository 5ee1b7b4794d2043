package org.balanceservice.ledger.search;

/**
 * One condition of a search, which an index serves. A search lists transfers by one of its filters,
 * and tests them against the others.
 */
enum Filter {
  REVERSES("select reverses = :reverses from transfer_leg where transfer_id = c.id and leg = 1"),
  REFERENCE("select reference = :reference from transfer_leg where transfer_id = c.id and leg = 1"),
  METADATA(
      "select content = :value from ledger_metadata where owner_id = c.id and owner_kind = 'transfer' and name = :key"),
  ACCOUNT(
      "select bool_or(from_account = :account or to_account = :account) from transfer_leg where transfer_id = c.id"),
  /** For a search that has none of the others. Each of those applies the period too. */
  PERIOD("true");

  /** Whether the transfer {@code c.id} passes. As a subquery, it stays a lookup of that key. */
  final String test;

  Filter(String test) {
    this.test = "(" + test + ")";
  }
}
