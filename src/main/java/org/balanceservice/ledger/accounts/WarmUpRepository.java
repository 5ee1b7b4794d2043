package org.balanceservice.ledger.accounts;

import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import org.balanceservice.cache.WarmUp;
import org.balanceservice.cache.WarmUpProgress;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;
import org.springframework.transaction.annotation.Transactional;

/** The progress of warm-ups, where every instance can read it. */
@Transactional
interface WarmUpRepository extends Repository<WarmUpRow, String>, WarmUp.Reports {
  @Override
  default void report(WarmUpProgress progress) {
    save(WarmUpRow.of(progress, now()));
  }

  WarmUpRow save(WarmUpRow row);

  @Transactional(readOnly = true)
  default Optional<WarmUpProgress> progressOf(UUID job) {
    return findById(job.toString()).map(row -> row.progressAt(now()));
  }

  Optional<WarmUpRow> findById(String id);

  @Override
  @Modifying
  @Query("delete from WarmUpRow where updatedAt < instant - 1 day")
  void deleteOld();

  /** The database's clock, on which all instances agree. */
  @Query("select instant")
  Instant now();
}
