package org.balanceservice.ledger;

import org.junit.jupiter.api.AutoClose;

class LedgerOnPostgresIT
    implements TermsContract,
        TransferContract,
        HoldContract,
        DueHoldsContract,
        DrawContract,
        ReversalContract,
        MetadataContract,
        SearchContract,
        AsOfContract,
        BatchContract,
        EveryWriteContract,
        IdContract,
        RaceContract,
        ReportContract,
        DamageContract,
        ManualContract,
        PlainSqlContract {
  @AutoClose private static final Ledger ledger = Ledger.onPostgres();

  @Override
  public Ledger ledger() {
    return ledger;
  }
}
