package org.balanceservice.ops;

import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.balanceservice.cache.freshness.Freshness;
import org.balanceservice.cache.freshness.Lease;
import org.balanceservice.cache.freshness.WrongTimeline;
import org.balanceservice.db.Pool;
import org.balanceservice.db.PoolRouter;
import org.balanceservice.ops.InstanceReportTable.Row;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.dao.DataAccessException;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.TransactionException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Lets any instance report for all: each keeps its status in a row of {@code instance_report}. The
 * list of members tells which of them still run, so an idle instance has little to write.
 */
@Component
final class FleetReports {
  private static final Duration SIGN_OF_LIFE = Duration.ofSeconds(10);

  /** An instance that has just joined may not be in this one's list of members yet. */
  private static final Duration JOINING = Duration.ofSeconds(3);

  private static final Duration STOPPED_LISTED = Duration.ofMinutes(1);
  private static final Duration LOST_LISTED = Duration.ofMinutes(5);

  /** Behind a long snapshot a row's dead versions slow its updates, and so make them rarer. */
  private static final int REST_PER_WORK = 20;

  private static final JsonMapper JSON = JsonMapper.shared();

  /**
   * One instance's last report.
   *
   * @param state starting, serving, draining, stopped or lost
   * @param silentSeconds the age of the status, which is stored again whenever it changes
   * @param status with only the instance itself under {@code members}
   */
  record InstanceReport(String state, long silentSeconds, Status status) {}

  private final String id = UUID.randomUUID().toString();
  private final StatusReport report;
  private final InstanceReportTable table;
  private final PoolRouter router;
  private final Freshness freshness;

  private volatile boolean stopping;
  private @Nullable JsonNode stored;
  private long storedAt = System.nanoTime();
  private long restNanos;

  FleetReports(
      StatusReport report, InstanceReportTable table, PoolRouter router, Freshness freshness) {
    this.freshness = freshness;
    this.report = report;
    this.table = table;
    this.router = router;
  }

  /** Its own figures too come from its row, so that counts don't go back between two instances. */
  List<InstanceReport> read() {
    List<Row> rows = table.findAll();
    Set<String> members = memberIds(report.now());
    Row own =
        rows.stream()
            .filter(row -> row.id().equals(id) && row.stopping() == stopping)
            .findAny()
            .orElseGet(
                () ->
                    new Row(
                        id, JSON.treeToValue(ownStatus(), Status.class), stopping, Duration.ZERO));
    return Stream.concat(Stream.of(own), rows.stream().filter(row -> !row.id().equals(id)))
        .flatMap(row -> judge(row, members).stream())
        .sorted(Comparator.comparing(instance -> instance.status.name()))
        .toList();
  }

  @Scheduled(fixedDelay = 1000)
  synchronized void storeIfDue() {
    ObjectNode status = ownStatus();
    long since = System.nanoTime() - storedAt;
    boolean changed = !timeless(status).equals(stored);
    if (!stopping && (since >= SIGN_OF_LIFE.toNanos() || (changed && since >= restNanos))) {
      store(status);
    }
  }

  /** Nothing is scheduled after this. The instance drains until it leaves the list of members. */
  @EventListener(ContextClosedEvent.class)
  synchronized void announceStop() {
    stopping = true;
    try {
      store(ownStatus());
    } catch (DataAccessException | TransactionException | WrongTimeline e) {
      LoggerFactory.getLogger(FleetReports.class)
          .debug("The others will list this instance as lost", e);
    }
  }

  private void store(ObjectNode status) {
    Lease lease = freshness.lastLeaseIfAny();
    if (lease == null) {
      return;
    }
    long began = System.nanoTime();
    // Rolled back on any other timeline: during pg_restore, the row would clash with its own
    // backup.
    router.run(
        Pool.BACKGROUND, lease.timeline(), () -> table.save(id, status.toString(), stopping));
    stored = timeless(status);
    storedAt = System.nanoTime();
    restNanos = REST_PER_WORK * (storedAt - began);
  }

  /** Empty for an instance that has been gone for too long to matter. */
  private Optional<InstanceReport> judge(Row row, Set<String> members) {
    boolean runs =
        row.id().equals(id)
            || !Collections.disjoint(members, memberIds(row.status()))
            || (!row.stopping() && row.silence().compareTo(JOINING) < 0);
    String state;
    if (runs) {
      state = row.stopping() ? "draining" : row.status().ready() ? "serving" : "starting";
    } else if (row.silence().compareTo(row.stopping() ? STOPPED_LISTED : LOST_LISTED) < 0) {
      state = row.stopping() ? "stopped" : "lost";
    } else {
      return Optional.empty();
    }
    return Optional.of(
        new InstanceReport(state, Math.max(0, row.silence().toSeconds()), row.status()));
  }

  /** Without the other members, so that its size does not grow with the fleet. */
  private ObjectNode ownStatus() {
    ObjectNode status = JSON.valueToTree(report.now());
    status.withArrayProperty("members").removeIf(member -> !member.required("self").asBoolean());
    return status;
  }

  private static JsonNode timeless(ObjectNode status) {
    return status.deepCopy().without("uptimeSeconds");
  }

  private static Set<String> memberIds(Status status) {
    return status.members().stream().map(Status.MemberState::id).collect(Collectors.toSet());
  }
}
