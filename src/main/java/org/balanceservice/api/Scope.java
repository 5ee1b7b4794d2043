package org.balanceservice.api;

import java.util.Locale;

/** What a caller may do. Each scope includes those before it. */
public enum Scope {
  MONITOR,
  READ,
  ADJUST,
  WRITE,
  ADMIN;

  public boolean includes(Scope other) {
    return compareTo(other) >= 0;
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
