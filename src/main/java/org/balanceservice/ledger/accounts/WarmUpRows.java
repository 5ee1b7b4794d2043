package org.balanceservice.ledger.accounts;

import java.time.Instant;
import java.util.Optional;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;
import org.springframework.transaction.annotation.Transactional;

/** The progress of warm-ups, where every instance can read it. */
@Transactional
interface WarmUpRows extends Repository<WarmUpRow, String> {
  WarmUpRow save(WarmUpRow row);

  Optional<WarmUpRow> findById(String id);

  @Modifying
  @Query("delete from WarmUpRow where updatedAt < instant - 1 day")
  int deleteOld();

  /** The database's clock, on which all instances agree. */
  @Query("select instant")
  Instant now();
}
