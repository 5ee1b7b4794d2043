package org.balanceservice.simulation;

import static org.balanceservice.simulation.CheckerTest.account;
import static org.balanceservice.simulation.CheckerTest.assertFinds;

import java.math.BigDecimal;
import java.util.List;
import org.balanceservice.ledger.commit.AccountSink.Accepted;
import org.balanceservice.ledger.rules.Account;
import org.balanceservice.ledger.rules.Command;
import org.balanceservice.ledger.rules.Leg;
import org.balanceservice.ledger.rules.Memo;
import org.balanceservice.ledger.rules.Receipt;
import org.junit.jupiter.api.Test;

/** The bank's own checks, on bad answers. */
class BankTest {
  private final Bank bank = new Bank(new Dice(0), 2);
  private final Leg leg = new Leg(bank.accounts().get(0), bank.accounts().get(1), BigDecimal.TEN);
  private final Command transfer = new Command.Transfer("t", List.of(leg), Memo.NONE);

  @Test
  void aBatchMustAddUpWithNothingOverdrawn() {
    bank.audit(balances(0, 200));

    assertFinds("Does not add up", () -> bank.audit(balances(90, 100)));
    assertFinds("Overdrawn", () -> bank.audit(balances(-1, 201)));
  }

  @Test
  void anAcceptedTransferCountsOnceHoweverOftenItIsAnswered() {
    accept(balances(90, 110));
    accept(balances(90, 110));

    bank.close(balances(90, 110));
    assertFinds("Not each request once", () -> bank.close(balances(100, 100)));
    assertFinds("Not each request once", () -> bank.close(balances(80, 120)));
  }

  @Test
  void aRepeatMustGetTheFirstAnswer() {
    accept(balances(90, 110));

    assertFinds("Another answer", () -> accept(balances(80, 120)));
  }

  private void accept(List<Account> accounts) {
    bank.answered(transfer, new Accepted(new Receipt(accounts, null, false, false)));
  }

  private static List<Account> balances(int first, int second) {
    return List.of(account("b0", 2, first), account("b1", 2, second));
  }
}
