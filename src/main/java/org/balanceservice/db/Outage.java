package org.balanceservice.db;

import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;
import org.balanceservice.cache.freshness.Unavailable;
import org.balanceservice.cache.freshness.WrongTimeline;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Refusal;
import org.balanceservice.support.QuietLog;
import org.h2.jdbc.JdbcException;
import org.postgresql.util.PSQLException;
import org.slf4j.LoggerFactory;

/**
 * Turns a database failure into the answer for it. Only one that a repeat can get past is a 503.
 */
public final class Outage {
  private static final QuietLog outages = new QuietLog(LoggerFactory.getLogger(Outage.class));
  private static final QuietLog refusals = new QuietLog(LoggerFactory.getLogger(Outage.class));

  private Outage() {}

  /**
   * Empty unless the failure is the database's or the cache's. The answer says nothing of what has
   * committed.
   */
  public static Optional<Refusal> refusalFor(Throwable failure) {
    if (failure instanceof WrongTimeline) {
      return Optional.of(
          Problem.NO_LEASE.because("The database has failed over, restarted or been restored."));
    } else if (failure instanceof Unavailable unavailable) {
      Problem problem =
          switch (unavailable.reason()) {
            case NO_LEASE -> Problem.NO_LEASE;
            case UNSETTLED -> Problem.DATABASE_UNAVAILABLE;
            case OVERLOADED -> Problem.OVERLOADED;
          };
      return Optional.of(problem.because(String.valueOf(unavailable.getMessage())));
    }
    return Optional.ofNullable(SqlFailure.of(failure)).map(kind -> refusalFor(kind, failure));
  }

  /** The answer for a failure of the database, and any other failure as it is. */
  static RuntimeException translate(RuntimeException failure) {
    return Objects.requireNonNullElse(refusalFor(failure).orElse(null), failure);
  }

  /** For a write whose commit was sent, and then got no answer or could not be settled. */
  public static Refusal unknownOutcome() {
    return Problem.DATABASE_UNAVAILABLE.because(
        "The database did not confirm this write. It may have committed: repeat it unchanged, with the same Idempotency-Key or id.");
  }

  private static Refusal refusalFor(SqlFailure kind, Throwable failure) {
    return switch (kind) {
      case LOCKED, OUTAGE -> {
        outages.warn("The database failed", failure);
        yield Problem.DATABASE_UNAVAILABLE.because("The database did not answer.");
      }
      case DUPLICATE, REFUSED ->
          Problem.DATABASE_REFUSED.because("The database refuses this change: " + reason(failure));
      case UNUSABLE ->
          Problem.INTERNAL_ERROR.because(
              "The database can't serve this request until an operator sees to it: "
                  + reason(failure));
    };
  }

  /** The server's own sentence, without the statement or the detail that quotes other rows. */
  private static String reason(Throwable failure) {
    refusals.warn("The database refused a statement", failure);
    SQLException cause = Objects.requireNonNull(SqlFailure.cause(failure));
    if (cause instanceof PSQLException postgres && postgres.getServerErrorMessage() != null) {
      return String.valueOf(postgres.getServerErrorMessage().getMessage());
    }
    return String.valueOf(
        cause instanceof JdbcException h2 ? h2.getOriginalMessage() : cause.getMessage());
  }
}
