package org.balanceservice.ledger;

import org.junit.jupiter.api.AutoClose;

class LedgerOnH2IT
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
        ManualContract {
  @AutoClose private static final Ledger ledger = Ledger.onH2();

  @Override
  public Ledger ledger() {
    return ledger;
  }
}
