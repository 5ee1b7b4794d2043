package org.balanceservice.ledger.rules;

import com.google.common.collect.Lists;
import java.math.BigDecimal;
import java.util.List;

/** Keeps the legs of one reversal within what remains of the transfer that it reverses. */
final class Reversal {
  private final String id;
  private final PastTransfer original;
  private Reversals soFar;

  Reversal(String id, Books books) {
    PastTransfer found = books.transfer(id);
    if (found == null) {
      throw PastTransfer.notFound(id);
    }
    found.balances(); // Refuses one that is damaged.
    this.id = id;
    original = found;
    soFar = books.reversals(id);
  }

  /** The legs that send back all that remains. Refuses a transfer of which nothing does. */
  List<LegRequest> rest() {
    List<Leg> rest = soFar.rest(original);
    if (rest.isEmpty()) {
      throw Problem.REVERSAL_EXCEEDS_TRANSFER.because(
          "All of transfer %s has been sent back.".formatted(id));
    }
    return Lists.transform(rest, Leg::asRequested);
  }

  void sendBack(Leg leg, Currency currency) {
    BigDecimal remains =
        soFar.rest(original).stream()
            .filter(back -> back.from().equals(leg.from()) && back.to().equals(leg.to()))
            .map(Leg::amount)
            .reduce(BigDecimal.ZERO, BigDecimal::add);
    if (remains.signum() > 0) {
      // An id may have been deleted since, and opened in another currency.
      MoneyRules.checkCurrency(
          leg.from(), currency, original.after(leg.from()).requireFunds().currency());
    }
    if (leg.amount().compareTo(remains) > 0) {
      throw Problem.REVERSAL_EXCEEDS_TRANSFER
          .because(
              "Transfer %s has %s left to send back from account %s to %s."
                  .formatted(id, new Money(remains, currency).text(), leg.from(), leg.to()))
          .on(leg.from());
    }
    soFar = soFar.plus(List.of(leg));
  }
}
