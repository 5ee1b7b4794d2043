package org.balanceservice.ledger.bulk;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** How far this instance's running import has come, and how its last one ended. */
@Component
public final class ImportProgress {
  /** The phase is receiving, checking, applying or acknowledging. */
  public record Stage(String phase, long rows, long totalRows) {}

  /**
   * The outcome is imported, checked (a dry run), rejected (nothing changed) or failed (it may have
   * been applied).
   */
  public record Ending(Instant time, String outcome, long rows) {}

  private volatile @Nullable Stage stage;
  private volatile @Nullable Ending last;

  /** Null when no import is running. */
  public @Nullable Stage stage() {
    return stage;
  }

  /** Null until an import has ended. */
  public @Nullable Ending last() {
    return last;
  }

  void report(String phase, long rows, long totalRows) {
    stage = new Stage(phase, rows, totalRows);
  }

  void end(String outcome) {
    Stage reached = stage;
    last = new Ending(Instant.now(), outcome, reached == null ? 0 : reached.totalRows);
    stage = null;
  }
}
