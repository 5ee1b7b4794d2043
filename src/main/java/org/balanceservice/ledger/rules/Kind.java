package org.balanceservice.ledger.rules;

import com.google.common.base.Enums;
import java.util.Locale;

/** What made a change. History shows the lower-case name. */
public enum Kind {
  CREATE,
  SET,
  ADJUST,
  DELETE,
  IMPORT,
  SQL,
  PATCH,
  TRANSFER,
  HOLD,
  CAPTURE,
  VOID,
  EXPIRE;

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  public static Kind ofLabel(String label) {
    return Enums.getIfPresent(Kind.class, label.toUpperCase(Locale.ROOT))
        .toJavaUtil()
        .orElseThrow(
            () -> Problem.INTERNAL_ERROR.because(Refusal.quote(label) + " is no kind of change."));
  }
}
