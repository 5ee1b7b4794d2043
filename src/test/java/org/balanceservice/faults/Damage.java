package org.balanceservice.faults;

/** A fault in effect. Closing it heals it. */
interface Damage extends AutoCloseable {
  @Override
  void close();
}
