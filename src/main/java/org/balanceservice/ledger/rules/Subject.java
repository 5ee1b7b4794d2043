package org.balanceservice.ledger.rules;

/** What a command is about. It tells the books what to read, and where to look for a repeat. */
public record Subject(Role role, String id) {
  /** What the id names. */
  public enum Role {
    ACCOUNT,
    NEW_TRANSFER,
    NEW_HOLD,
    HOLD_TO_END
  }

  public boolean isTransfer() {
    return role == Role.NEW_TRANSFER;
  }

  public boolean isHold() {
    return role == Role.NEW_HOLD || role == Role.HOLD_TO_END;
  }
}
