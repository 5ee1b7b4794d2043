package org.balanceservice.ledger.bulk;

/** An import's commit was sent, and then got no answer or could not be settled. */
final class ImportUnconfirmed extends RuntimeException {
  private static final long serialVersionUID = 1L;

  ImportUnconfirmed(RuntimeException cause) {
    super(cause);
  }
}
