package org.balanceservice.checker;

/** What a request does to one account, if it is applied. */
sealed interface Effect {
  String account();

  boolean leads(Line from, Line to);

  record Sets(String account, long cents) implements Effect {
    @Override
    public boolean leads(Line from, Line to) {
      return to.exists() && to.cents() == cents;
    }
  }

  record Deletes(String account) implements Effect {
    @Override
    public boolean leads(Line from, Line to) {
      return from.exists() && from.cents() == 0 && !to.exists();
    }
  }

  /** A leg that takes reserved funds. */
  record Draws(String account, long cents, String hold) implements Effect {
    @Override
    public boolean leads(Line from, Line to) {
      return new Adds(account, -cents, -cents).leads(from, to);
    }
  }

  /** A capture or void. Legs may have raced it, so {@link Limits} checks what it releases. */
  record Ends(String account, long debitCents) implements Effect {
    @Override
    public boolean leads(Line from, Line to) {
      return from.cents() - to.cents() == debitCents
          && from.heldCents() - to.heldCents() >= debitCents;
    }
  }

  /**
   * One side of a reversal of a transfer of one leg.
   *
   * @param cents 0 for all that remains, which {@link Limits} checks
   */
  record Reverses(String account, boolean pays, long cents, String original, long paidCents)
      implements Effect {
    @Override
    public boolean leads(Line from, Line to) {
      long moved = moved(from, to);
      return (cents == 0 ? moved > 0 : moved == cents) && to.heldCents() == from.heldCents();
    }

    long moved(Line from, Line to) {
      return pays ? from.cents() - to.cents() : to.cents() - from.cents();
    }
  }

  record Adds(String account, long cents, long heldCents) implements Effect {
    @Override
    public boolean leads(Line from, Line to) {
      return to.cents() - from.cents() == cents && to.heldCents() - from.heldCents() == heldCents;
    }
  }
}
