package org.balanceservice.ledger.metadata;

import java.util.List;
import java.util.Optional;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.PastTransfer;
import org.balanceservice.ledger.tables.LegRow;
import org.balanceservice.ledger.tables.MetadataRow;
import org.balanceservice.ledger.tables.MetadataRow.Owner;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

/** Metadata, and the accounts and transfers that it belongs to. */
interface MetadataRepository extends Repository<MetadataRow, MetadataRow.Key> {
  List<MetadataRow> findByOwnerIdAndOwnerKind(String id, String kind);

  @Modifying
  @Query("delete from MetadataRow where ownerId = :id and ownerKind = :kind")
  void erase(String id, String kind);

  @Query("select count(*) from AccountRow where id = :id")
  int countAccounts(String id);

  @Query("from LegRow where transferId = :id and leg = 1")
  Optional<LegRow> findFirstLeg(String id);

  /** Refuses an account that does not exist. */
  default Owner account(AccountId id) {
    if (countAccounts(id.value()) == 0) {
      throw id.notFound();
    }
    return Owner.account(id);
  }

  /** Refuses a transfer that does not exist. */
  default Owner transfer(String id) {
    LegRow first = findFirstLeg(id).orElseThrow(() -> PastTransfer.notFound(id));
    return Owner.transfer(id, first.time(), first.ordinal());
  }
}
