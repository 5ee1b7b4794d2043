package org.balanceservice.ledger.rules;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What the reversals of one transfer have sent back so far, for each pair of accounts. */
public final class Reversals {
  public static final Reversals NONE = new Reversals(Map.of());

  private record Pair(AccountId payer, AccountId payee) {}

  private final Map<Pair, BigDecimal> sentBack;

  private Reversals(Map<Pair, BigDecimal> sentBack) {
    this.sentBack = sentBack;
  }

  /** These and some more legs, which run from a payee back to a payer. */
  public Reversals plus(List<Leg> legs) {
    Map<Pair, BigDecimal> sums = new HashMap<>(sentBack);
    legs.forEach(leg -> sums.merge(new Pair(leg.to(), leg.from()), leg.amount(), BigDecimal::add));
    return new Reversals(sums);
  }

  /** How much of each of the transfer's legs has come back. Legs of one pair fill up in order. */
  public List<BigDecimal> ofEachLeg(PastTransfer original) {
    Map<Pair, BigDecimal> left = new HashMap<>(sentBack);
    List<BigDecimal> shares = new ArrayList<>();
    for (Leg leg : original.legs()) {
      Pair pair = new Pair(leg.from(), leg.to());
      BigDecimal share = leg.amount().min(left.getOrDefault(pair, BigDecimal.ZERO));
      left.merge(pair, share.negate(), BigDecimal::add);
      shares.add(share);
    }
    return shares;
  }

  /** The legs that would send back all that remains of the transfer. */
  List<Leg> rest(PastTransfer original) {
    List<BigDecimal> reversed = ofEachLeg(original);
    List<Leg> rest = new ArrayList<>();
    for (int i = 0; i < reversed.size(); i++) {
      Leg leg = original.legs().get(i);
      BigDecimal remains = leg.amount().subtract(reversed.get(i));
      if (remains.signum() > 0) {
        rest.add(new Leg(leg.to(), leg.from(), remains, null));
      }
    }
    return rest;
  }
}
