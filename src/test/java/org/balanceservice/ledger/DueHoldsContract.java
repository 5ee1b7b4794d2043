package org.balanceservice.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.balanceservice.web.Client.newId;
import static org.balanceservice.web.Client.refused;

import java.math.BigDecimal;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.balanceservice.ledger.commit.BatchQueue;
import org.balanceservice.ledger.commit.WriteQueue;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Command;
import org.balanceservice.ledger.rules.Memo;
import org.balanceservice.ledger.rules.Preconditions;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Sequence;
import org.junit.jupiter.api.Test;

/** A hold that is due stands in nobody's way, whether or not the background job has got to it. */
interface DueHoldsContract extends OnALedger {
  @Test
  default void noWriteIsRefusedForAHoldThatIsDue() {
    String payee = open("0");

    api().adjust(withADueHold(), "-10", "k").expect(200);
    transfer(api(), newId(), leg(withADueHold(), payee, "6"), leg(withADueHold(), payee, "6"))
        .expect(201);
    hold(api(), newId(), withADueHold(), "10").expect(201);
    api().put(withADueHold(), "0").expect(200);
    for (String options : List.of("overwrite=true&dryRun=true", "overwrite=true")) {
      var file = BodyPublishers.ofString("accountId,balance\n" + withADueHold() + ",0\n");
      api().send("POST", "/admin/import?" + options, "text/csv", file).expect(200);
    }

    String onCredit = open("0");
    patch(onCredit, "{'creditLimit':5}").expect(200);
    hold(onCredit, "5");
    makeDue(onCredit);
    api().delete(onCredit).expect(204);
  }

  @Test
  default void aHoldThatIsNotDueStillCounts() {
    String account = withADueHold();
    String open = hold(account, "4");

    var answer = api().adjust(account, "-7", "k");
    refused(answer, Problem.INSUFFICIENT_FUNDS);
    assertThat(field(answer.json(), "available")).isEqualTo("6.00");
    assertThat(field(get("/holds/" + open).json(), "state")).isEqualTo("open");
    assertThat(fields(changes(account, ""), "kind")).containsOnlyOnce("expire");
  }

  @Test
  default void aDebitWaitsForMoreDueHoldsThanOneTransactionReleases() {
    AccountId account = new AccountId(open("1500"));
    WriteQueue queue = ledger().instances().get(0).bean(WriteQueue.class);
    for (int wave = 0; wave < 3; wave++) {
      Stream.generate(
              () ->
                  new Command.PlaceHold(
                      newId(), account, BigDecimal.ONE, Duration.ofDays(1), Memo.NONE))
          .limit(500)
          .map(queue::submit)
          .toList()
          .forEach(CompletableFuture::join);
    }
    makeDue(account.value());

    assertThat(api().adjust(account.value(), "-1500", "k").expect(200).version()).isEqualTo(3002);
  }

  @Test
  default void aRefusedAtomicBatchLeavesDueHoldsForTheNextWrite() {
    String payer = withADueHold();
    String payee = open("0");
    var undone = new Sequence(List.of(debit(payer, -10), debit(payee, -1)), true);
    var instance = ledger().instances().get(0);

    var answers =
        List.of(
            instance.bean(BatchQueue.class).submit(undone),
            instance.bean(WriteQueue.class).submit(debit(payer, -9)));

    assertThatThrownBy(answers.get(0)::join).hasMessageContaining(payee);
    answers.get(1).join();
    assertThat(state(payer)).isEqualTo("1.00 held 0.00 v4");
  }

  private static Command debit(String account, int amount) {
    return new Command.Adjust(
        new AccountId(account), BigDecimal.valueOf(amount), null, Preconditions.NONE, Memo.NONE);
  }

  /** 10.00, of which 6.00 are held. */
  private String withADueHold() {
    String account = open("10");
    hold(account, "6");
    makeDue(account);
    return account;
  }

  private void makeDue(String account) {
    ledger()
        .sql()
        .update(
            "update hold set expires_at = current_timestamp where account_id = ? and state = 'open'",
            account);
  }
}
