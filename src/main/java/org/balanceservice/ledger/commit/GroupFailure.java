package org.balanceservice.ledger.commit;

import java.util.Objects;
import org.balanceservice.db.Outage;
import org.balanceservice.ledger.commit.AccountSink.Failed;
import org.balanceservice.ledger.commit.AccountSink.Refused;
import org.balanceservice.ledger.commit.AccountSink.Result;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Refusal;
import org.balanceservice.support.QuietLog;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A group's transaction did not end in a confirmed commit. */
final class GroupFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final Logger log = LoggerFactory.getLogger(GroupFailure.class);
  private static final QuietLog defects = new QuietLog(log);

  /** The transaction was rolled back, unless the outcome is unknown. */
  enum Reason {
    /** Another transaction holds a lock that some command needs. */
    LOCKED,
    /** Some command may have lost a race to create a row. */
    DUPLICATE,
    /** Some command can't be applied, now or later. */
    REFUSED,
    /** No command can be applied now. */
    OUTAGE,
    UNKNOWN_OUTCOME
  }

  final Reason reason;

  GroupFailure(Reason reason, Throwable cause) {
    super(null, cause, false, false);
    this.reason = reason;
  }

  /** What a command hears if it is not tried again. */
  Result result() {
    Throwable cause = Objects.requireNonNull(getCause());
    Refusal refusal =
        cause instanceof Refusal own
            ? own
            : Outage.refusalFor(cause).orElseGet(() -> defect(cause));
    if (reason == Reason.UNKNOWN_OUTCOME) {
      return new Failed(Outage.unknownOutcome());
    }
    Refusal rolledBack =
        refusal.problem().because(sentence(refusal.detail()) + " Nothing was changed.");
    return refusal.problem().status() < 500 ? new Refused(rolledBack) : new Failed(rolledBack);
  }

  private static String sentence(String text) {
    return text.endsWith(".") ? text : text + ".";
  }

  private static Refusal defect(Throwable cause) {
    if (defects.warn("A write failed unexpectedly")) {
      log.error("The cause", cause);
    }
    return Problem.INTERNAL_ERROR.because(
        "The service failed unexpectedly. Its log has the cause.");
  }
}
