package org.balanceservice.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.faults.Patience.eventually;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.balanceservice.checker.Checker;
import org.balanceservice.checker.Feed;
import org.balanceservice.checker.History;
import org.balanceservice.checker.Mix;
import org.balanceservice.checker.Run;
import org.balanceservice.checker.Stored;
import org.balanceservice.checker.Tally;
import org.balanceservice.checker.Traffic;
import org.balanceservice.checker.Verdict;
import org.balanceservice.checker.Workload;
import org.balanceservice.testing.Instance;
import org.balanceservice.testing.KafkaBroker;
import org.balanceservice.testing.TestDatabase;

/** A workload that runs on a fleet, and all that must be true of it in the end. */
final class Load implements AutoCloseable {
  final Run run;

  /** The feed must carry its lines too, if a test adds any. */
  final Backlog backlog = new Backlog("backlog-" + Fleet.newId() + "-");

  private final Fleet fleet;
  private final KafkaBroker feedBroker;
  private final List<Stored> formerServers = new ArrayList<>();

  /** The broker is null for a fleet with no feed. */
  Load(Fleet fleet, Workload workload, KafkaBroker feedBroker) {
    this.fleet = fleet;
    this.feedBroker = feedBroker;
    run = workload.start();
  }

  /** Every kind of client on each instance, on few accounts. It leaves some CPU to spare. */
  static Workload light(Fleet fleet) {
    int each = fleet.instances().size();
    return on(fleet)
        .clients(2 * each, Mix.READS.pausing(Duration.ofMillis(1)))
        .clients(each, Mix.BANK_BATCHES.pausing(Duration.ofMillis(5)))
        .clients(each, Mix.WRITES.pausing(Duration.ofMillis(20)))
        .clients(2 * each, Mix.WRITES.pausing(Duration.ofMillis(30)).withoutReadingBack())
        .clients(each, Mix.BANKING.pausing(Duration.ofMillis(10)))
        .clients(1, Mix.REPORTS.pausing(Duration.ofMillis(20)))
        .clients(1, Mix.PLAIN_SQL.pausing(Duration.ofMillis(200)));
  }

  /** As many reads as the machine gives, around a steady flow of writes. */
  static Workload heavy(Fleet fleet) {
    int each = fleet.instances().size();
    return on(fleet)
        .accounts(64)
        .clients(2 * each, Mix.READS)
        .clients(each, Mix.READS.pipelining(16))
        .clients(each, Mix.BANK_BATCHES.pausing(Duration.ofMillis(2)))
        .clients(each, Mix.WRITES.pausing(Duration.ofMillis(40)))
        .clients(each, Mix.WRITES.pausing(Duration.ofMillis(40)).withoutReadingBack())
        .clients(2 * each, Mix.BANKING.pausing(Duration.ofMillis(60)))
        .clients(1, Mix.REPORTS.pausing(Duration.ofMillis(50)))
        .clients(1, Mix.PLAIN_SQL.pausing(Duration.ofMillis(200)));
  }

  private static Workload on(Fleet fleet) {
    return Workload.on(fleet.instances().stream().mapToInt(Instance::port).toArray())
        .database(fleet.database().dataSource(), Fleet.LEASE);
  }

  /** Keeps what a server held when it was replaced. Nothing may reach it any more. */
  void keepHistoryOf(TestDatabase former) {
    formerServers.add(Stored.in(former.sql(), run.history(), backlog.accounts()));
  }

  /** Waits until each of these instances has answered more reads and more writes. */
  void awaitProgress(List<Instance> serving) {
    record Mark(Traffic traffic, long reads, long writes) {
      boolean isPassed() {
        return traffic.reads().succeeded() > reads + 100
            && traffic.writes().succeeded() > writes + 2;
      }
    }
    var marks =
        serving.stream()
            .map(instance -> run.traffic(instance.port()))
            .map(t -> new Mark(t, t.reads().succeeded(), t.writes().succeeded()))
            .toList();
    eventually("reads and writes succeed")
        .failFast(run::requireNoFailure)
        .until(() -> marks, all -> all.stream().allMatch(Mark::isPassed));
  }

  /** Stops the load on a healthy fleet, and fails unless it kept every promise. */
  Verdict finish() {
    eventually("each kind of step succeeds")
        .failFast(run::requireNoFailure)
        .until(run::yetToSucceed, List::isEmpty);
    History history = run.stop();
    Verdict verdict =
        Checker.check(history, servers().stream().map(stored -> stored.of(history)).toList());
    verdict.requireClean();
    assertThat(run.traffic().failureStatuses())
        .as("whatever the fault, a caller sees a 503 or a broken connection")
        .isSubsetOf(503, Tally.NO_ANSWER);
    requireCleanAudit();
    if (feedBroker != null) {
      for (IsolationLevel isolation : IsolationLevel.values()) {
        eventually("the feed's consumers end with the database's state, at " + isolation)
            .until(() -> feedFaults(isolation), List::isEmpty);
      }
    }
    return verdict;
  }

  private List<Stored> servers() {
    Stored current = Stored.in(fleet.database().sql(), run.history(), backlog.accounts());
    return Stream.concat(formerServers.stream(), Stream.of(current)).toList();
  }

  private void requireCleanAudit() {
    var audit =
        eventually("the audit is answered")
            .until(() -> fleet.a().api().send("POST", "/admin/audit"), a -> a.status() != 503);
    assertThat(audit.expect(200).json().required("faults")).isEmpty();
  }

  /** Holds still expire, so the database is read after the topic, and knows all that is in it. */
  private List<String> feedFaults(IsolationLevel isolation) {
    var records = feedBroker.records("balance.changes", isolation);
    return new Feed(servers()).faults(records.stream().map(ConsumerRecord::value).toList());
  }

  @Override
  public void close() {
    run.close();
  }
}
