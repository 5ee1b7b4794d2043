package org.balanceservice.ledger.bulk;

import java.util.List;

/** A file has faults, and nothing of it was imported. Thrown, it rolls a transaction back. */
final class ImportRejected extends RuntimeException {
  private static final long serialVersionUID = 1L;

  final transient List<Fault> faults;
  final long faultCount;

  ImportRejected(List<Fault> faults, long faultCount) {
    super(null, null, false, false);
    this.faults = faults;
    this.faultCount = faultCount;
  }
}
