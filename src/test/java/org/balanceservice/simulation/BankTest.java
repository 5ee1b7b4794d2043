package org.balanceservice.simulation;

import static org.balanceservice.simulation.CheckerTest.account;
import static org.balanceservice.simulation.CheckerTest.assertFinds;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.balanceservice.ledger.commit.AccountSink.Accepted;
import org.balanceservice.ledger.rules.Account;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Command;
import org.balanceservice.ledger.rules.Leg;
import org.balanceservice.ledger.rules.LegRequest;
import org.balanceservice.ledger.rules.Memo;
import org.balanceservice.ledger.rules.Metadata;
import org.balanceservice.ledger.rules.PastTransfer;
import org.balanceservice.ledger.rules.Receipt;
import org.junit.jupiter.api.Test;

/** The bank's own checks, on bad answers. */
class BankTest {
  private final Bank bank = new Bank(new Dice(0), 2);
  private final LegRequest leg =
      new LegRequest(bank.accounts().get(0), null, bank.accounts().get(1), BigDecimal.TEN);
  private final Command.Transfer transfer =
      new Command.Transfer("t", List.of(leg), null, Memo.NONE, Metadata.NONE);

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

  @Test
  void reversalsMustStayWithinTheirTransfer() {
    var back = List.of(new LegRequest(leg.to(), null, leg.from(), BigDecimal.TEN));
    accept(balances(90, 110));
    accept(new Command.Transfer("r1", back, "t", Memo.NONE, Metadata.NONE), balances(100, 100));
    bank.close(balances(100, 100));

    accept(new Command.Transfer("r2", back, "t", Memo.NONE, Metadata.NONE), balances(110, 90));
    assertFinds("Sent back more", () -> bank.close(balances(110, 90)));
  }

  @Test
  void legsMustStayWithinTheirHold() {
    var draw = List.of(new LegRequest(null, "h", leg.to(), BigDecimal.TEN));
    accept(new Command.Transfer("d", draw, null, Memo.NONE, Metadata.NONE), balances(90, 110));

    assertFinds("Took more than the hold", () -> bank.close(balances(90, 110)));
  }

  private void accept(List<Account> accounts) {
    accept(transfer, accounts);
  }

  private void accept(Command.Transfer asked, List<Account> accounts) {
    LegRequest one = asked.legs().get(0);
    AccountId from = Objects.requireNonNullElse(one.from(), leg.from());
    List<Leg> legs = List.of(new Leg(from, one.to(), one.amount(), one.hold()));
    var made =
        new PastTransfer(legs, Memo.NONE, accounts, asked.reverses(), false, Instant.EPOCH, 0);
    bank.answered(asked, new Accepted(new Receipt(accounts, null, made, false, false)));
  }

  private static List<Account> balances(int first, int second) {
    return List.of(account("b0", 2, first), account("b1", 2, second));
  }
}
