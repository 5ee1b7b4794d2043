package org.balanceservice.cache.freshness;

/**
 * The database is not the one that this instance knows: it failed over, crashed or was restored.
 */
public final class WrongTimeline extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public WrongTimeline() {
    super("The database is on a new timeline", null, false, false);
  }
}
