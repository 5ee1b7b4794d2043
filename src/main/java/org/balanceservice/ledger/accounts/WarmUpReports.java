package org.balanceservice.ledger.accounts;

import java.util.Optional;
import java.util.UUID;
import org.balanceservice.cache.WarmUp;
import org.balanceservice.cache.WarmUpProgress;
import org.balanceservice.db.LoadLimit;
import org.springframework.stereotype.Component;

/** The progress of every instance's warm-ups, in the table {@code warm_up}. */
@Component
final class WarmUpReports implements WarmUp.Reports {
  private final WarmUpRows rows;
  private final LoadLimit limit;

  WarmUpReports(WarmUpRows rows, LoadLimit limit) {
    this.rows = rows;
    this.limit = limit;
  }

  @Override
  public void save(WarmUpProgress progress) {
    limit.read(() -> rows.save(WarmUpRow.of(progress, rows.now())));
  }

  @Override
  public void deleteOld() {
    limit.read(rows::deleteOld);
  }

  Optional<WarmUpProgress> find(UUID job) {
    return limit.read(() -> rows.findById(job.toString()).map(row -> row.progressAt(rows.now())));
  }
}
