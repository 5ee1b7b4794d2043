package org.balanceservice.cache.freshness;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.balanceservice.cache.freshness.FleetLog.Member;
import org.balanceservice.cache.freshness.FleetLog.Report;
import org.balanceservice.cache.freshness.FleetLog.Timeline;
import org.balanceservice.cache.freshness.FleetLog.View;
import org.balanceservice.cache.freshness.Settlement.Outcome;
import org.jspecify.annotations.Nullable;

/** Keeps this instance a member, follows the log and takes leases. One thread beats and rests. */
public final class Heartbeat {
  private static final int RENEWALS_PER_LEASE = 4;

  /** While notices don't get through, the log is polled: quickly if it has moved lately. */
  private static final Duration QUICK_POLL = Duration.ofMillis(5);

  private static final Duration IDLE_POLL = Duration.ofMillis(50);
  private static final Duration LATELY = Duration.ofSeconds(1);
  private static final long NO_MEMBER = 0;

  /**
   * How an instance takes part.
   *
   * @param maxLines more lines than this in one beat are taken as a reset
   */
  public record Options(String name, Duration lease, int maxLines, Floors.Limits floors) {}

  /** This instance's part in one timeline. Its member id never vouches for another's floors. */
  private static final class Session {
    final Epoch epoch;
    final Follower follower;
    final Roster roster = new Roster();
    volatile long member = NO_MEMBER;
    @Nullable Lease lease;
    boolean missesNotices;
    long movedAt;

    Session(Epoch epoch, Follower follower) {
      this.epoch = epoch;
      this.follower = follower;
    }
  }

  private final Freshness freshness;
  private final FleetLog log;
  private final Messenger messenger;
  private final Time time;
  private final LongSupplier randomIds;
  private final Options options;

  private volatile @Nullable Session session;
  private volatile CompletableFuture<Void> nudged = new CompletableFuture<>();
  private volatile List<Member> members = List.of();

  /** Until this time, another instance is known to have reached the database while this did not. */
  private volatile OptionalLong othersLeasedUntil = OptionalLong.empty();

  /** {@code randomIds} gives positive numbers that don't repeat, also across instances. */
  public Heartbeat(
      Freshness freshness,
      FleetLog log,
      Messenger messenger,
      Time time,
      LongSupplier randomIds,
      Options options) {
    this.freshness = freshness;
    this.log = log;
    this.messenger = messenger;
    this.time = time;
    this.randomIds = randomIds;
    this.options = options;
  }

  /** Beats once, and returns the pause before the next beat. After a failure, beat again soon. */
  public Duration beat() {
    nudged = new CompletableFuture<>();
    if (freshness.isStopped()) {
      return options.lease;
    }
    try {
      Session current = session;
      return beat(current == null ? begin() : current);
    } catch (WrongTimeline e) {
      end();
      return Duration.ZERO;
    } catch (RuntimeException e) {
      freshness.beatFailed();
      throw e;
    } catch (Error e) {
      // It may have struck between applying commits and opening their round.
      end();
      throw e;
    }
  }

  private Duration beat(Session now) {
    Settlement settlement = now.epoch.settlement();
    CompletableFuture<Outcome> waiters = settlement.beginBeat();
    Supplier<Duration> publication;
    try {
      long nanos = time.nanos();
      long millis = time.millis();
      settlement.advance(nanos);
      OptionalLong ticket = renewIfDue(now, nanos, millis);
      View view = log.view(now.epoch.timeline());
      Predicate<Snapshot> found = now.follower.follow(view, ticket);
      Lease before = now.lease;
      boolean renewed = ticket.isPresent() || before == null;
      Lease lease =
          new Lease(
              now.epoch,
              view.snapshot(),
              now.follower.ticket(),
              renewed ? nanos : Objects.requireNonNull(before).notedNanos(),
              renewed ? millis : Objects.requireNonNull(before).notedMillis());
      List<Member> others = view.members().stream().filter(row -> row.id() != now.member).toList();
      members = view.members();
      now.lease = lease;
      freshness.grant(lease);
      settlement.endBeat(view.snapshot(), found, others, time.nanos(), waiters);
      publication = () -> publish(now, lease, others, found != null, renewed);
    } catch (RuntimeException | Error e) {
      waiters.completeExceptionally(Settlement.unsettled());
      throw e;
    }
    // If this fails, those who wait are still settled by their round.
    return publication.get();
  }

  /** Waits out the pause, unless someone needs a beat sooner. */
  public void rest(Duration pause) {
    if (!freshness.isStopped()) {
      time.await(nudged, time.nanos() + pause.toNanos());
    }
  }

  /** Takes a text from the {@link Messenger}, on any thread. */
  public void hear(String text) {
    Session now = session;
    Notice notice = Notice.parse(text);
    if (notice == null || notice.member() == member()) {
      return;
    }
    // Also from another timeline: the others may have followed a failover that this one can't see.
    if (!freshness.isHeld()) {
      othersLeasedUntil = OptionalLong.of(time.nanos() + longestLease().toNanos());
    }
    if (now == null || notice.timeline() != now.epoch.timeline()) {
      return;
    }
    if (notice.nudge() && !now.follower.applied().seesAllOf(notice.applied())) {
      nudge();
    }
    now.roster.heard(notice.member(), time.nanos());
    now.epoch.settlement().hear(notice.member(), notice.applied(), time.nanos());
  }

  /** Whether this instance has no lease, and has lately heard from one that has. Only a hint. */
  public boolean onlyOthersHoldLeases() {
    OptionalLong until = othersLeasedUntil;
    return until.isPresent() && time.nanos() - until.getAsLong() < 0 && !freshness.isHeld();
  }

  /** Gives up the lease for good, and ends the rest. */
  public void stop() {
    freshness.stop();
    nudge();
    Session last = session;
    if (last != null) {
      last.epoch.settlement().abandon();
    }
  }

  /** Only after {@link #stop}: while a lease runs, the others must wait for this instance. */
  public void leave() {
    log.leave(member());
  }

  /** The members at the last beat. Good for display and for hints, never for safety. */
  public List<Member> members() {
    return members;
  }

  /** This instance's current member id, or 0. */
  public long member() {
    Session now = session;
    return now == null ? NO_MEMBER : now.member;
  }

  public Options options() {
    return options;
  }

  private Duration longestLease() {
    return members.stream().map(Member::lease).reduce(options.lease, Comparators::max);
  }

  private void nudge() {
    nudged.complete(null);
  }

  private Session begin() {
    Timeline timeline = log.open(options.lease);
    time.sleep(timeline.quiet());
    var start =
        log.view(timeline.name()).members().stream()
            .map(member -> member.report().checkpoint())
            .filter(Objects::nonNull)
            .max(Comparator.comparingLong(FleetLog.Checkpoint::horizon));
    Epoch epoch =
        new Epoch(
            timeline.name(),
            options.lease,
            new Floors(options.floors, 0, time.nanos()),
            new Settlement(this::nudge));
    freshness.observer().reset();
    Session next =
        new Session(
            epoch,
            new Follower(log, epoch, freshness.observer(), options.maxLines, start.orElse(null)));
    next.movedAt = time.nanos();
    session = next;
    return next;
  }

  private void end() {
    Session last = session;
    session = null;
    members = List.of();
    freshness.forget();
    if (last != null) {
      last.epoch.settlement().abandon();
    }
  }

  /**
   * A beat that was only nudged skips the renewal and lengthens no lease. After a renewal the
   * others wait for this instance, so it may trust the log that it reads next.
   */
  private OptionalLong renewIfDue(Session now, long nanos, long millis) {
    if (now.lease != null && now.lease.ageNanos(nanos, millis) < renewalPause()) {
      return OptionalLong.empty();
    }
    now.epoch.floors().closeIfDue(nanos);
    OptionalLong ticket = now.member == NO_MEMBER ? OptionalLong.empty() : report(now);
    while (ticket.isEmpty()) {
      long id = randomIds.getAsLong();
      log.join(now.epoch.timeline(), id, options.name, options.lease);
      now.member = id;
      ticket = report(now);
    }
    return ticket;
  }

  private OptionalLong report(Session now) {
    Report report =
        new Report(now.follower.applied(), now.missesNotices, now.follower.checkpoint());
    return log.renew(now.epoch.timeline(), now.member, report);
  }

  /** Tells the others what was applied, removes those that have lapsed, and picks the pause. */
  private Duration publish(
      Session now, Lease lease, List<Member> others, boolean moved, boolean renewed) {
    long nanos = time.nanos();
    OptionalLong deadline = now.epoch.settlement().deadline();
    // A notice also says that its sender holds a lease. One that is alone still sends a few, for an
    // instance that was removed because it is cut off from the database.
    if ((renewed || !others.isEmpty()) && freshness.isHeld()) {
      boolean nudge = moved && deadline.isPresent();
      messenger.send(new Notice(lease.timeline(), now.member, nudge, lease.applied()).toString());
    }
    boolean missedNotices = now.missesNotices;
    now.missesNotices = now.roster.missesAny(others, nanos);
    boolean polling =
        now.missesNotices || others.stream().anyMatch(other -> other.report().missesNotices());
    if (now.missesNotices != missedNotices || (polling && moved)) {
      report(now);
    }
    now.roster.lapsed(others, nanos).forEach(lapsed -> log.remove(lease.timeline(), lapsed));

    now.movedAt = moved || deadline.isPresent() ? nanos : now.movedAt;
    long next = lease.notedNanos() + renewalPause() - nanos;
    if (polling) {
      boolean moving = nanos - now.movedAt < LATELY.toNanos();
      next = Math.min(next, (moving ? QUICK_POLL : IDLE_POLL).toNanos());
    }
    if (deadline.isPresent()) {
      next = Math.min(next, deadline.getAsLong() - nanos);
    }
    return Duration.ofNanos(Math.max(0, next));
  }

  private long renewalPause() {
    return options.lease.toNanos() / RENEWALS_PER_LEASE;
  }
}
