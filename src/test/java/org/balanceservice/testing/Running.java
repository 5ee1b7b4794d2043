package org.balanceservice.testing;

/** A started server, as a process or a container. */
interface Running {
  /** Ends it with SIGKILL and waits until it is gone. */
  void kill();

  /** Pauses it. Its connections stay open and nothing answers. */
  void freeze();

  void thaw();
}
