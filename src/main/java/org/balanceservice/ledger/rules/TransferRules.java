package org.balanceservice.ledger.rules;

import com.google.common.collect.Iterables;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.balanceservice.ledger.rules.Command.Transfer;

/**
 * Decides one transfer, leg by leg. Each account then gets one posting from {@link MoneyRules}, so
 * only its net result must be covered.
 */
final class TransferRules {
  private final Books books;
  private final List<Leg> legs = new ArrayList<>();
  private final Map<AccountId, BigDecimal> moved = new LinkedHashMap<>();
  private final Map<AccountId, BigDecimal> drawn = new HashMap<>();
  private final Map<String, Hold> holds = new LinkedHashMap<>();

  private TransferRules(Books books) {
    this.books = books;
  }

  static Decision decide(Transfer transfer, Books books) {
    TransferRules rules = new TransferRules(books);
    String reverses = transfer.reverses();
    Reversal reversal = reverses == null ? null : new Reversal(reverses, books);
    List<LegRequest> asked =
        transfer.legs() == null ? Objects.requireNonNull(reversal).rest() : transfer.legs();
    for (int i = 0; i < asked.size(); i++) {
      try {
        Leg leg = rules.add(asked.get(i));
        if (reversal != null) {
          reversal.sendBack(leg, books.account(leg.from()).requireFunds().currency());
        }
      } catch (Refusal refusal) {
        throw refusal.about("Leg " + (i + 1)).atLeg(i + 1);
      }
    }
    List<Posting> postings = rules.moved.keySet().stream().map(rules::post).toList();
    return new Decision(postings, List.copyOf(rules.holds.values()), rules.legs);
  }

  private Leg add(LegRequest asked) {
    Hold hold = asked.hold() == null ? null : hold(asked.hold());
    AccountId from = hold == null ? Objects.requireNonNull(asked.from()) : hold.account();
    AccountId to = asked.to();
    if (from.equals(to)) {
      throw Problem.SAME_ACCOUNT.because("A hold can't pay the account that it is on.").on(from);
    }
    Currency currency = MoneyRules.active(books.account(from)).currency();
    MoneyRules.checkCurrency(to, MoneyRules.active(books.account(to)).currency(), currency);
    BigDecimal amount = new Money(asked.amount(), currency).amount();
    if (hold != null) {
      MoneyRules.checkRemains(hold, amount);
      holds.put(hold.id(), hold.afterDrawing(amount));
      drawn.merge(from, amount, BigDecimal::add);
    }
    moved.merge(from, amount.negate(), BigDecimal::add);
    moved.merge(to, amount, BigDecimal::add);
    Leg leg = new Leg(from, to, amount, asked.hold());
    legs.add(leg);
    return leg;
  }

  /** As the earlier legs have left it. */
  private Hold hold(String id) {
    Hold hold = holds.get(id);
    return hold == null ? MoneyRules.openHold(id, books) : hold;
  }

  private Posting post(AccountId id) {
    BigDecimal amount = Objects.requireNonNull(moved.get(id));
    BigDecimal reserved = drawn.getOrDefault(id, BigDecimal.ZERO);
    try {
      return MoneyRules.move(Kind.TRANSFER, books.account(id), amount, reserved.negate());
    } catch (Refusal refusal) {
      // The first leg that moves the account's available funds the way that they can't go.
      Predicate<Leg> atFault =
          amount.add(reserved).signum() < 0
              ? leg -> id.equals(leg.from()) && leg.hold() == null
              : leg -> id.equals(leg.to());
      throw refusal.atLeg(Iterables.indexOf(legs, atFault::test) + 1);
    }
  }
}
