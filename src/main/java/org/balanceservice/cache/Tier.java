package org.balanceservice.cache;

import java.util.Locale;

/** What answered a read. */
public enum Tier {
  BLOOM,
  NEAR,
  REDIS,
  DATABASE;

  private final String label = name().toLowerCase(Locale.ROOT);

  public String label() {
    return label;
  }
}
