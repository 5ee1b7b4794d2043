package org.balanceservice.ledger.accounts;

import com.google.common.base.Splitter;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.List;
import org.balanceservice.cache.WarmUp;
import org.balanceservice.cache.WarmUpProgress;

/** A row of {@code warm_up}. */
@Entity
@Table(name = "warm_up")
class WarmUpRow {
  @Id private String id = "";
  private String state = "";
  private int total;
  private int done;
  private int missing;
  private String missingIds = "";
  private Instant updatedAt = Instant.EPOCH;

  static WarmUpRow of(WarmUpProgress progress, Instant now) {
    WarmUpRow row = new WarmUpRow();
    row.id = progress.id();
    row.state = progress.state();
    row.total = progress.total();
    row.done = progress.done();
    row.missing = progress.missing();
    row.missingIds = String.join(" ", progress.missingIds());
    row.updatedAt = now;
    return row;
  }

  WarmUpProgress progressAt(Instant now) {
    List<String> ids = Splitter.on(' ').omitEmptyStrings().splitToList(missingIds);
    var progress = new WarmUpProgress(id, state, total, done, missing, ids);
    boolean abandoned = !progress.hasEnded() && updatedAt.plus(WarmUp.SILENCE).isBefore(now);
    return abandoned ? progress.in("failed") : progress;
  }
}
