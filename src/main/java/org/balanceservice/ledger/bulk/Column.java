package org.balanceservice.ledger.bulk;

/** The columns that an import reads, in the order in which an export writes them. */
enum Column {
  ID("accountId"),
  BALANCE("balance"),
  CURRENCY("currency"),
  CREDIT_LIMIT("creditLimit"),
  FROZEN("frozen");

  final String title;

  Column(String title) {
    this.title = title;
  }
}
