package org.balanceservice.cache.freshness;

/**
 * The cache can't vouch for an answer now, and may later. It is no defect, so it has no stack
 * trace.
 */
public final class Unavailable extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** What stands in the way. */
  public enum Reason {
    /** The instance has not heard from the database within its lease. */
    NO_LEASE,
    /** The database was lost while the answer waited to be settled. */
    UNSETTLED,
    /** Too much work is waiting, or the instance is stopping. */
    OVERLOADED;

    public Unavailable because(String detail) {
      return new Unavailable(this, detail);
    }
  }

  private final Reason reason;

  private Unavailable(Reason reason, String detail) {
    super(detail, null, false, false);
    this.reason = reason;
  }

  public Reason reason() {
    return reason;
  }
}
