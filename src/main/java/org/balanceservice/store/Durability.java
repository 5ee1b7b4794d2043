package org.balanceservice.store;

/** Makes sure that nobody is told of a commit that a crash could undo. */
interface Durability {
  /** PostgreSQL syncs a commit before anyone can see it. */
  Durability BY_SERVER = Runnable::run;

  /** Runs the commit and returns once it is on disk. */
  void commit(Runnable commit);

  /** Waits for commits that are visible and not yet on disk. */
  default void awaitDurable() {}

  default void close() {}
}
