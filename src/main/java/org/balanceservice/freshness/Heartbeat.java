package org.balanceservice.freshness;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;
import org.balanceservice.account.Change;
import org.balanceservice.freshness.Ledger.Entry;
import org.balanceservice.freshness.Ledger.Fleet;
import org.balanceservice.freshness.Ledger.Member;

/** Renews this instance's membership, reads the change log and grants leases. One thread beats. */
public final class Heartbeat {
  private static final int BEATS_PER_LEASE = 4;

  /**
   * How an instance takes part.
   *
   * @param lease the length to use if no fleet is running
   * @param maxEntries more log rows than this in one beat are taken as a reset
   */
  public record Options(String name, Duration lease, int maxEntries, Floors.Limits floors) {}

  private final Freshness freshness;
  private final Ledger ledger;
  private final Time time;
  private final LongSupplier randomIds;
  private final Options options;

  private long cursor;
  private long rowTicket;
  private Set<Long> knownResets = Set.of();

  /** Stays set until the history has a new name, because the signs of a rewind soon fade. */
  private boolean rewound;

  /** {@code randomIds} gives positive numbers that don't repeat, also across instances. */
  public Heartbeat(
      Freshness freshness, Ledger ledger, Time time, LongSupplier randomIds, Options options) {
    this.freshness = freshness;
    this.ledger = ledger;
    this.time = time;
    this.randomIds = randomIds;
    this.options = options;
  }

  /** Beats once, and returns the pause before the next beat. After a failure, beat again soon. */
  public Duration beat() {
    try {
      Epoch epoch = freshness.epoch();
      if (freshness.isStopped()) {
        return options.lease;
      } else if (epoch == null) {
        begin(runningFleet().orElseGet(() -> renameHistory(options.lease)));
        return Duration.ZERO;
      } else if (rewound) {
        begin(renameHistory(epoch.lease));
        return Duration.ZERO;
      }
      return renew(epoch);
    } catch (RuntimeException e) {
      freshness.beatFailed();
      throw e;
    }
  }

  /** Gives up the lease, then leaves: in the other order, writers would stop waiting too early. */
  public void stop() {
    freshness.stop();
    ledger.leave(freshness.member());
  }

  private Duration renew(Epoch epoch) {
    long nanos = time.nanos();
    long millis = time.millis();
    epoch.floors.closeIfDue(nanos);
    long ticket = ledger.nextTicket();
    if (!renewRow(epoch, ticket)) {
      return Duration.ZERO;
    }
    List<Entry> entries = ledger.entriesAfter(cursor, options.maxEntries + 1);
    // Read after the log: a prune that took rows from under that read has left its mark by now.
    Fleet fleet = ledger.fleet();
    if (fleet.history() != epoch.history) {
      begin(fleet);
      return Duration.ZERO;
    }
    Set<Long> resets = apply(epoch, entries);
    if (fleet.pruned() > cursor
        || entries.size() > options.maxEntries
        || !knownResets.containsAll(resets)) {
      // This beat's ticket won't do: another instance may have drawn a later one, and loaded a
      // value under it, just before the bulk commit. The new ticket also serves the lease, since
      // all that committed before it is now behind the horizon.
      ticket = ledger.nextTicket();
      freshness.reset(epoch, ticket);
    }
    knownResets = resets;
    cursor = ticket;
    epoch.floors.seal(ticket);
    freshness.grant(new Lease(epoch.history, ticket, epoch.floors, nanos, millis, epoch.lease));
    long pause = nanos + epoch.lease.toNanos() / BEATS_PER_LEASE - time.nanos();
    return Duration.ofNanos(Math.max(0, pause));
  }

  /** Returns whether writers will wait for this instance from now on. */
  private boolean renewRow(Epoch epoch, long ticket) {
    long member = epoch.member;
    if (ticket <= rowTicket) {
      freshness.revoke();
      rewound = true;
      return false;
    } else if (member == Epoch.NO_MEMBER) {
      long id = randomIds.getAsLong();
      ledger.join(new Member(id, options.name, epoch.lease, ticket));
      epoch.member = id;
    } else if (!ledger.renew(member, rowTicket, ticket)) {
      freshness.revoke();
      if (ledger.members().stream().anyMatch(row -> row.id() == member)) {
        // The row is older than this instance left it, so the database was rewound.
        rewound = true;
      } else {
        epoch.member = Epoch.NO_MEMBER;
      }
      return false;
    }
    rowTicket = ticket;
    return true;
  }

  /** Applies the changes, and returns the row ids of the resets. */
  private Set<Long> apply(Epoch epoch, List<Entry> entries) {
    Set<Long> resets = new HashSet<>();
    for (Entry entry : entries) {
      Change change = entry.change();
      if (change == null) {
        resets.add(entry.id());
      } else {
        freshness.apply(epoch, change);
      }
    }
    return resets;
  }

  /** Starts from the newest part of the log, so that what Redis already holds stays usable. */
  private void begin(Fleet fleet) {
    freshness.revoke();
    long formerMember = freshness.member();
    cursor = ledger.startingPoint(options.maxEntries / 2);
    rowTicket = 0;
    rewound = false;
    knownResets = Set.of();
    freshness.begin(
        new Epoch(
            fleet.history(), fleet.lease(), new Floors(options.floors, cursor, time.nanos())));
    ledger.leave(formerMember);
  }

  /** Member rows alone prove nothing, since a backup holds them too. Only a changing row does. */
  private Optional<Fleet> runningFleet() {
    List<Member> before = ledger.members();
    Duration longest = Roster.longestLease(before);
    long deadline = time.nanos() + longest.toNanos();
    for (boolean over = before.isEmpty(); !over; ) {
      time.sleep(longest.dividedBy(4L * BEATS_PER_LEASE));
      over = time.nanos() - deadline >= 0;
      if (!before.containsAll(ledger.members())) {
        return Optional.of(ledger.fleet());
      }
    }
    before.forEach(ledger::remove);
    return Optional.empty();
  }

  private Fleet renameHistory(Duration lease) {
    ledger.rename(randomIds.getAsLong(), lease);
    return ledger.fleet();
  }
}
