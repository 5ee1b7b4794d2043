package org.balanceservice.checker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.balanceservice.checker.Seen.UNSAID;
import static org.balanceservice.checker.Seen.absence;
import static org.balanceservice.checker.Seen.state;
import static org.balanceservice.checker.Violation.FALSE_404;
import static org.balanceservice.checker.Violation.INVENTED;
import static org.balanceservice.checker.Violation.LOST;
import static org.balanceservice.checker.Violation.MISAPPLIED;
import static org.balanceservice.checker.Violation.OUTLIVED;
import static org.balanceservice.checker.Violation.OVERDRAWN;
import static org.balanceservice.checker.Violation.STALE;
import static org.balanceservice.checker.Violation.TORN;
import static org.balanceservice.checker.Violation.UNBALANCED;
import static org.balanceservice.checker.Violation.WENT_BACK;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.balanceservice.checker.Cause.Kind;
import org.balanceservice.checker.Effect.Adds;
import org.balanceservice.checker.Effect.Deletes;
import org.balanceservice.checker.Effect.Sets;
import org.balanceservice.checker.History.Call;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Good and bad histories. Accounts a and b start at version 1 with 100 cents. */
class CheckerTest {
  private static final Seen A1 = state("a", 1, 100);
  private static final Seen B1 = state("b", 1, 100);
  private static final Seen A2 = state("a", 2, 70);
  private static final Seen B2 = state("b", 2, 130);
  private static final Effect[] TRANSFER = {new Adds("a", -30, 0), new Adds("b", 30, 0)};

  private final Script script = new Script();

  @BeforeEach
  void open() {
    script.put("a", 100);
    script.put("b", 100);
    script.read(A1, B1);
  }

  private void requireClean() {
    script.verdict().requireClean();
  }

  private void requireOnly(Violation violation, long times) {
    Verdict verdict = script.verdict();
    assertThat(verdict.violations())
        .as("%s", verdict.examples())
        .isEqualTo(Map.of(violation, times));
    assertThatThrownBy(verdict::requireClean).hasMessageContaining(violation + ": ");
  }

  /** An answer with no version, as in an export or a refusal. */
  private static Seen balance(String account, long cents) {
    return state(account, UNSAID, cents);
  }

  @Nested
  class OfOneAccount {
    @Test
    void callsThatOverlapAWriteMaySeeEitherVersion() {
      Call slow = script.begin("a");
      script.put("a", 70);
      script.read(A2);
      slow.saw(List.of(A1));

      requireClean();
    }

    @Test
    void eachReadOfAnOldVersionAfterTheAcknowledgementIsStale() {
      script.put("a", 70);
      script.read(A1);
      script.read(A1);

      requireOnly(STALE, 2);
    }

    @Test
    void aReadMustNotGoBackThoughTheWriteIsUnacknowledged() {
      script.commit(script.send(new Sets("a", 70)));
      script.read(A1);
      script.read(A2);
      requireClean();

      script.read(A1);
      requireOnly(WENT_BACK, 1);
    }

    @Test
    void anAcknowledgementAlsoCoversTheVersionsBeforeIt() {
      script.commit(script.send(new Sets("a", 70)));
      script.put("a", 50);
      script.read(A1);

      requireOnly(STALE, 1);
    }

    @Test
    void aValueThatNoWriteLeftIsInvented() {
      script.send(new Sets("a", 70));
      script.read(state("a", 1, 101));
      script.read(A2);
      script.read(balance("a", 70));

      requireOnly(INVENTED, 3);
    }

    @Test
    void aValueReadBeforeItsWriteBeganIsInvented() {
      script.read(A2);
      script.put("a", 70);

      assertThat(script.verdict().count(INVENTED)).isEqualTo(1);
    }

    @Test
    void anAcknowledgedWriteThatTheDatabaseLacksIsLost() {
      script.put("a", 70);
      script.database.remove(2);
      requireOnly(LOST, 1);

      script.put("a", 50);
      requireOnly(LOST, 1);
    }

    @Test
    void plainSqlHasOneLeaseInWhichToShow() {
      var sql = new Cause(Kind.SQL, "1");
      script.begin("a", "b").committed(sql, script.commit(sql, TRANSFER), Script.LEASE);
      script.read(A1);
      requireClean();

      script.waitOutALease();
      script.read(A1);
      requireOnly(STALE, 1);
    }
  }

  @Nested
  class OfAbsence {
    @Test
    void itIsRightBeforeCreationAndDuringAndAfterDeletion() {
      script.read(absence("c"));
      script.put("c", 0);
      script.commit(script.send(new Deletes("c")));
      script.read(absence("c"));
      script.put("c", 0);
      script.write(new Deletes("c"));
      script.read(absence("c"));

      requireClean();
    }

    @Test
    void itIsFalseAfterCreationEvenIfADeletionFollows() {
      script.put("c", 0);
      script.read(absence("c"));
      script.write(new Deletes("c"));

      requireOnly(FALSE_404, 1);
    }

    @Test
    void itIsFalseAfterRecreation() {
      script.put("c", 0);
      script.write(new Deletes("c"));
      script.put("c", 300);
      script.read(absence("c"));

      requireOnly(FALSE_404, 1);
    }

    @Test
    void aDeletionThatNeverCommittedDoesNotExcuseIt() {
      script.send(new Deletes("a"));
      script.read(absence("a"));

      requireOnly(FALSE_404, 1);
    }

    @Test
    void anAccountMustNotReturnAfterIt() {
      script.put("c", 0);
      script.commit(script.send(new Deletes("c")));
      script.read(absence("c"));
      script.read(state("c", 1, 0));

      requireOnly(WENT_BACK, 1);
    }
  }

  @Nested
  class OfSeveralAccounts {
    @Test
    void aBatchMayShowAllOfATransferOrNoneOfIt() {
      script.commit(script.send(TRANSFER));
      script.read(A1, B1);
      script.read(A2, B2);

      requireClean();
    }

    @Test
    void halfATransferInABatchIsTorn() {
      script.commit(script.send(TRANSFER));
      script.read(A2, B1);

      requireOnly(TORN, 1);
    }

    @Test
    void halfATransferInAnExportIsTorn() {
      script.commit(script.send(TRANSFER));
      script.read(balance("a", 100), balance("b", 130));

      requireOnly(TORN, 1);
    }

    @Test
    void oneSideOfATransferMustNotBeMissingAfterTheOtherWasRead() {
      script.commit(script.send(TRANSFER));
      script.read(A2);
      script.read(B1);

      requireOnly(WENT_BACK, 1);
    }

    @Test
    void aSlowBatchMustNotShowALaterWriteWithoutAnEarlierOne() {
      Call batch = script.begin("a", "b");
      script.put("a", 70);
      script.put("b", 130);
      batch.saw(List.of(A1, B2));

      requireOnly(TORN, 1);
    }

    @Test
    void twoBatchesMustAgreeOnTheOrderOfConcurrentWrites() {
      script.commit(script.send(new Sets("a", 70)));
      script.commit(script.send(new Sets("b", 130)));
      Call other = script.begin("a", "b");
      script.read(A1, B2);
      requireClean();

      other.saw(List.of(A2, B1));
      requireOnly(TORN, 1);
    }

    @Test
    void anEffectMustNotShowBeforeItsCause() {
      script.commit(script.send(TRANSFER));
      script.commit(script.send(new Adds("b", -130, 0), new Adds("c", 130, 0)));
      script.read(state("c", 1, 130));
      script.read(A1);

      requireOnly(WENT_BACK, 1);
    }

    @Test
    void aBankThatDoesNotAddUpIsNoted() {
      var bank = new Bank(script.history, "bank-");
      bank.addsUp(
          Optional.of(bank.ids.stream().map(id -> balance(id, Bank.OPENING_CENTS)).toList()));
      requireClean();

      bank.addsUp(Optional.of(bank.ids.stream().map(id -> balance(id, 1)).toList()));
      requireOnly(UNBALANCED, 1);
    }
  }

  @Nested
  class OfRequests {
    @Test
    void aReplayMayBeOldButCountsAsShown() {
      Request first = script.send(new Sets("a", 70));
      script.commit(first);
      script.commit(script.send(new Sets("a", 50)));
      script.history.attempt(first).acknowledged(first.cause, List.of(A2));
      script.read(A1);
      script.read(state("a", 3, 50));
      script.history.attempt(first).acknowledged(first.cause, List.of(A2));

      requireOnly(STALE, 1);
    }

    @Test
    void aRefusalMustNotReportAnOldBalance() {
      script.put("a", 70);
      Request debit = script.request(new Adds("a", -500, 0));
      script.history.attempt(debit).refused(debit, List.of(balance("a", 100)));

      requireOnly(STALE, 1);
    }

    @Test
    void aReadMustNotGoBackBehindARefusal() {
      script.commit(script.send(new Sets("a", 70)));
      Request debit = script.request(new Adds("a", -80, 0));
      script.history.attempt(debit).refused(debit, List.of(balance("a", 70)));
      script.read(A1);

      requireOnly(WENT_BACK, 1);
    }

    @Test
    void aRefusedRequestMustLeaveNothing() {
      Request transfer = script.request(TRANSFER);
      script.history.attempt(transfer).refused(transfer, List.of());
      script.commit(transfer);

      requireOnly(MISAPPLIED, 1);
    }

    @Test
    void anUnansweredAttemptMayCommitAfterItsRepeatWasRefused() {
      Request transfer = script.send(TRANSFER);
      script.history.attempt(transfer).refused(transfer, List.of());
      script.commit(transfer);

      requireClean();
    }

    @Test
    void theRepeatOfAnAcknowledgedRequestMustNotBeRefused() {
      Request transfer = script.write(TRANSFER);
      script.history.attempt(transfer).refused(transfer, List.of());

      requireOnly(INVENTED, 1);
    }

    @Test
    void aTransferMustNotCountTwice() {
      script.commit(script.write(TRANSFER));

      requireOnly(MISAPPLIED, 1);
    }

    @Test
    void aTransferMustNotBeAppliedInPartOrWithAnotherAmount() {
      script.commit(script.send(TRANSFER).cause, TRANSFER[0]);
      script.commit(script.send(TRANSFER).cause, TRANSFER[0], new Adds("b", 31, 0));

      requireOnly(MISAPPLIED, 2);
    }

    @Test
    void aChangeMustHaveBeenAskedFor() {
      script.commit(new Cause(Kind.TRANSFER, "unasked"), TRANSFER);

      requireOnly(MISAPPLIED, 1);
    }

    @Test
    void aHoldMustEndOnce() {
      script.write(script.request(Kind.HOLD, "one", new Adds("a", 0, 40)));
      script.write(script.request(Kind.HOLD, "other", new Adds("a", 0, 40)));
      script.write(script.request(Kind.VOID, "one", new Adds("a", 0, -40)));
      requireClean();

      script.commit(new Cause(Kind.EXPIRY, "one"), new Adds("a", 0, -40));
      requireOnly(MISAPPLIED, 1);
    }

    @ParameterizedTest
    @CsvSource({"10, 0", "11, 1"})
    void legsMustStayWithinTheirHold(long second, int violations) {
      script.write(script.request(Kind.HOLD, "one", new Adds("a", 0, 40)));
      script.write(script.request(Kind.HOLD, "other", new Adds("a", 0, 40)));
      script.write(new Effect.Draws("a", 30, "one"));
      script.write(new Effect.Draws("a", second, "one"));

      requireMisapplied(violations);
    }

    @ParameterizedTest
    @CsvSource({"9, 1", "10, 0", "40, 1"})
    void anEndingMustReleaseWhatLegsHaveLeft(long released, int violations) {
      script.write(script.request(Kind.HOLD, "one", new Adds("a", 0, 40)));
      script.write(script.request(Kind.HOLD, "other", new Adds("a", 0, 40)));
      script.write(new Effect.Draws("a", 30, "one"));
      script.commit(new Cause(Kind.EXPIRY, "one"), new Adds("a", 0, -released));

      requireMisapplied(violations);
    }

    @ParameterizedTest
    @CsvSource({"4, 4, 0", "5, 5, 1", "0, 4, 0", "0, 3, 1", "0, 10, 1"})
    void reversalsMustStayWithinTheirTransfer(long asked, long moved, int violations) {
      Request first = script.send(new Effect.Reverses("a", true, 6, "t", 10));
      script.commit(first.cause, new Adds("a", -6, 0));
      Request second = script.send(new Effect.Reverses("a", true, asked, "t", 10));
      script.commit(second.cause, new Adds("a", -moved, 0));

      requireMisapplied(violations);
    }

    private void requireMisapplied(int violations) {
      if (violations == 0) {
        requireClean();
      } else {
        requireOnly(MISAPPLIED, violations);
      }
    }

    @Test
    void heldFundsMustNotBeSpent() {
      script.write(script.request(Kind.HOLD, "one", new Adds("a", 0, 80)));
      script.write(TRANSFER);

      requireOnly(OVERDRAWN, 1);
    }
  }

  @Nested
  class AfterAFailoverThatLostAWrite {
    private static final Seen LOST_VALUE = state("a", 2, 900);

    private Request lostWrite;

    @BeforeEach
    void failOver() {
      script.put("b", 130);
      lostWrite = script.put("a", 900);
      script.failOver(1);
    }

    @Test
    void theLostValueMayShowUntilTheNewServerAnswers() {
      script.read(LOST_VALUE, B2);
      script.read(A1);
      script.put("a", 70);
      script.waitOutALease();
      script.read(A2, B2);

      requireClean();
      assertThat(script.verdict().forfeited()).isEqualTo(1);
    }

    @Test
    void theLostValueMustNotShowAfterOneLease() {
      script.waitOutALease();
      script.read(LOST_VALUE);

      requireOnly(OUTLIVED, 1);
    }

    @Test
    void theLostValueMustNotHideALaterWriteEvenWithinTheLease() {
      script.put("a", 70);
      script.read(LOST_VALUE);

      requireOnly(OUTLIVED, 1);
    }

    @Test
    void theLostWriteMustNotBeReplayed() {
      script.waitOutALease();
      script.history.attempt(lostWrite).acknowledged(lostWrite.cause, List.of(LOST_VALUE));

      requireOnly(OUTLIVED, 1);
    }

    @Test
    void theLostWriteMayBeAppliedAgain() {
      script.waitOutALease();
      script.write(lostWrite);

      requireClean();
    }

    @Test
    void aWriteThatSurvivedMustStayVisible() {
      script.read(B1);

      requireOnly(STALE, 1);
    }

    @Test
    void aWriteOnTheNewServerMustNotBeHidden() {
      script.put("a", 70);
      script.read(A1);

      requireOnly(STALE, 1);
    }

    @Test
    void aBatchMustNotMixTheTwoServers() {
      Call batch = script.begin("a", "b");
      script.put("b", 5);
      batch.saw(List.of(LOST_VALUE, state("b", 3, 5)));

      requireOnly(INVENTED, 1);
    }
  }

  @Nested
  class WithNoDatabase {
    @Test
    void aVersionAcknowledgedTwiceMeansALostWrite() {
      script.put("a", 70);
      script.database.remove(2);
      script.put("a", 50);

      assertThat(Checker.check(script.history).count(LOST)).isEqualTo(1);
    }

    @Test
    void anUnansweredWriteMayBeReadAndNothingElse() {
      script.send(new Sets("a", 70));
      script.read(A2);
      script.read(state("a", 3, 71));

      assertThat(Checker.check(script.history).violations()).isEqualTo(Map.of(INVENTED, 1L));
    }
  }

  @Test
  void aRunWithNoAnsweredReadFails() {
    var idle = new Script();
    idle.put("a", 100);

    assertThatThrownBy(idle.verdict()::requireClean).hasMessageContaining("checked=0");
  }

  @Test
  void aRunWithNoAcknowledgedWriteFails() {
    var idle = new Script();
    idle.commit(idle.send(new Sets("a", 100)));
    idle.read(A1);

    assertThatThrownBy(idle.verdict()::requireClean).hasMessageContaining("writes=0");
  }

  @Test
  void equalReadsTakeTheRoomOfOneAndALateOneAmongThemIsStillCaught() {
    script.commit(script.send(new Sets("a", 70)));
    int before = script.history.sightings().size();
    for (int i = 0; i < 100_000; i++) {
      script.read(i == 99_998 ? A2 : A1);
    }

    assertThat(script.history.sightings()).hasSize(before + 2);
    assertThat(script.verdict().reads()).isEqualTo(100_001);
    requireOnly(WENT_BACK, 1);
  }
}
