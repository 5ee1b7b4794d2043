package org.balanceservice.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.faults.Patience.eventually;

import java.util.concurrent.CompletableFuture;
import org.balanceservice.checker.Tally;
import org.balanceservice.checker.Traffic;
import org.balanceservice.checker.Verdict;
import org.balanceservice.testing.Instance;
import org.balanceservice.testing.ServiceProcess;
import org.balanceservice.testing.StalledCommit;
import org.junit.jupiter.api.Test;

/** Stopping an instance with SIGTERM. */
class RestartCases {
  private final Testbed bed = Testbed.shared();
  private final Fleet fleet = bed.fleet;

  @Test
  void aRollingRestartUnderLoadFailsNoRequestThatReachedAReadyInstance() {
    for (Testbed.Node node : bed.nodes) {
      ServiceProcess leaver = node.service();
      Instance stayer = leaver.equals(fleet.a()) ? fleet.b() : fleet.a();
      try (Load load = bed.start(Load.light(fleet))) {
        load.awaitProgress(fleet.instances());
        Traffic toLeaver = load.run.traffic(leaver.port());
        try {
          leaver.process().terminate();
          leaver.process().awaitExit();
          assertThat(toLeaver.failureStatuses()).as("while draining").isSubsetOf(Tally.NO_ANSWER);
          assertThat(fleet.database().number("select count(*) from member")).isEqualTo(1);
        } finally {
          bed.restart(node);
        }
        long failedBeforeReady = toLeaver.failed();
        load.awaitProgress(fleet.instances());
        fleet.awaitQuickWrites();
        Verdict verdict = load.finish();
        System.out.printf("rolling restart: %s %s%n", load.run.traffic(), verdict);

        assertThat(toLeaver.failed()).as("failures once ready").isEqualTo(failedBeforeReady);
        assertThat(load.run.traffic(stayer.port()).failureStatuses()).isEmpty();
      }
    }
  }

  @Test
  void aWriteInProgressIsFinishedAndAnsweredAfterSigterm() {
    String id = Fleet.newId();
    ServiceProcess leaver = bed.b().service();
    leaver.api().put(id, "100.00").expect(201);
    try (var stall = new StalledCommit(fleet.database(), id)) {
      var write = CompletableFuture.supplyAsync(() -> leaver.api().put(id, "200.00"));
      stall.awaitReached();
      leaver.process().terminate();
      eventually("it is no longer ready").until(() -> !leaver.api().isReady());
      stall.release();

      write.join().expect(200);
      leaver.process().awaitExit();
      assertThat(fleet.a().api().get(id).balance()).isEqualTo("200.00");
    } finally {
      leaver.restart();
    }
  }
}
