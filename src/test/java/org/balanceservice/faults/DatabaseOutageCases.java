package org.balanceservice.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.faults.Patience.eventually;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.balanceservice.testing.Answer;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.Unchecked;
import org.junit.jupiter.api.Test;

/** What single callers see while the database is out of reach. */
class DatabaseOutageCases {
  private final Testbed bed = Testbed.shared();
  private final Api a = bed.fleet.a().api();
  private final Api b = bed.fleet.b().api();
  private final String id = Fleet.newId();

  @Test
  void anInstanceCutOffServesItsOldValueOnlyToCallersThatAcceptStaleness() {
    a.put(id, "100.00").expect(201);
    b.get(id).expect(200);
    Damage cut = Fault.INSTANCE_CUT_OFF_FROM_THE_DATABASE.inject(bed, bed.b());
    try (cut) {
      eventually("its lease lapses").until(() -> b.get(id).status() == 503);
      Answer stale = b.with("Cache-Control", "max-stale=600").get(id).expect(200);
      assertThat(stale.balance()).isEqualTo("100.00");
      assertThat(stale.header("Age")).isNotNull();

      a.put(id, "200.00").expect(200);
      requireUnavailable(b.get(id));
    }
    assertThat(firstAnswer(b).balance()).isEqualTo("200.00");
  }

  @Test
  void queriesThatStallGet503AndLaterOnesSucceed() {
    a.put(id, "100.00").expect(201);
    try (var lock = HeldLock.onAllAccounts(bed.fleet.database())) {
      var read = CompletableFuture.supplyAsync(() -> b.get(id));
      var write = CompletableFuture.supplyAsync(() -> a.adjust(id, "-5.00", "debit"));
      lock.awaitWaiters();
      requireUnavailable(inBoundedTime(read));
      requireUnavailable(inBoundedTime(write));
    }
    requireDebitSettles();
  }

  @Test
  void queriesBrokenOffByARestartGet503AndLaterOnesSucceed() {
    a.put(id, "100.00").expect(201);
    try (var lock = HeldLock.onAllAccounts(bed.fleet.database())) {
      var read = CompletableFuture.supplyAsync(() -> b.get(id));
      lock.awaitWaiters();
      // A shutdown ends connections in no fixed order, and the lock's going first would free the
      // read.
      assertThat(lock.endWaiters()).isPositive();
      Damage stopped = Fault.DATABASE_RESTARTED.inject(bed, bed.b());
      try (stopped) {
        var write = CompletableFuture.supplyAsync(() -> a.adjust(id, "-5.00", "debit"));
        requireUnavailable(inBoundedTime(read));
        requireUnavailable(inBoundedTime(write));
      }
    }
    requireDebitSettles();
  }

  private void requireDebitSettles() {
    eventually("the debit succeeds").until(() -> a.adjust(id, "-5.00", "debit").status() == 200);
    assertThat(firstAnswer(b).balance()).isEqualTo("95.00");
  }

  private Answer firstAnswer(Api api) {
    return eventually("reads succeed").until(() -> api.get(id), r -> r.status() != 503).expect(200);
  }

  private static Answer inBoundedTime(CompletableFuture<Answer> answer) {
    return Unchecked.get(() -> answer.get(Patience.LONGEST_ANSWER.toSeconds(), TimeUnit.SECONDS));
  }

  private static void requireUnavailable(Answer answer) {
    assertThat(answer.expect(503).header("Retry-After")).isNotNull();
  }
}
