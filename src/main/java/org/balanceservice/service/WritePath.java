package org.balanceservice.service;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongConsumer;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.AccountSink;
import org.balanceservice.account.AccountSink.Commit;
import org.balanceservice.account.AccountSink.Logged;
import org.balanceservice.account.AccountSink.Result;
import org.balanceservice.account.Write;
import org.balanceservice.cache.Cached;
import org.balanceservice.cache.Tiers;
import org.balanceservice.freshness.Acknowledger;
import org.balanceservice.freshness.Freshness;
import org.balanceservice.freshness.Lease;
import org.balanceservice.freshness.Time;
import org.balanceservice.retry.Deliveries;
import org.balanceservice.settings.BalanceSettings.OnWrite;
import org.balanceservice.store.Outbox;

/** Takes a group of writes through commit, Redis, the other instances and acknowledgement. */
public final class WritePath {
  private final Freshness freshness;
  private final AccountSink sink;
  private final Tiers tiers;
  private final Deliveries deliveries;
  private final Acknowledger acknowledger;
  private final OnWrite policy;
  private final Time time;
  private final Tally tally;
  private final LongConsumer waitedNanos;

  public WritePath(
      Freshness freshness,
      AccountSink sink,
      Tiers tiers,
      Deliveries deliveries,
      Acknowledger acknowledger,
      OnWrite policy,
      Time time,
      Tally tally,
      LongConsumer waitedNanos) {
    this.freshness = freshness;
    this.sink = sink;
    this.tiers = tiers;
    this.deliveries = deliveries;
    this.acknowledger = acknowledger;
    this.policy = policy;
    this.time = time;
    this.tally = tally;
    this.waitedNanos = waitedNanos;
  }

  /**
   * Blocks until the group has committed. Its results, refusals and replays too, come once no
   * instance can contradict them.
   */
  public CompletableFuture<List<Result>> write(List<Write> writes) {
    // Taken before the transaction: a later ticket could vouch for a value that is already
    // outdated.
    Lease lease = freshness.lastLease();
    if (policy == OnWrite.INVALIDATE_FIRST) {
      List<AccountId> ids = writes.stream().map(Write::id).distinct().toList();
      time.await(
          tiers.shared().delete(lease.history(), ids), time.nanos() + lease.length().toNanos());
    }
    Commit commit = sink.commit(writes);
    long committedAt = time.nanos();
    long changes = commit.results().stream().filter(WritePath::isChange).count();
    tally.writes.add(changes);
    CompletableFuture<Void> cleaned = cleanCaches(commit.changed(), lease);
    return acknowledger
        .acknowledge(commit.reported())
        .thenCombine(
            cleaned,
            (outcome, done) -> {
              tally.acknowledged(outcome).add(changes);
              waitedNanos.accept(time.nanos() - committedAt);
              return commit.results();
            });
  }

  /** The floors already make old values unusable. This keeps Redis itself true. */
  private CompletableFuture<Void> cleanCaches(List<Logged> changed, Lease lease) {
    if (changed.isEmpty()) {
      return CompletableFuture.completedFuture(null);
    }
    List<Outbox.Row> rows =
        changed.stream()
            .map(logged -> new Outbox.Row(logged.row(), logged.balance().change()))
            .toList();
    CompletableFuture<Void> deleted = deliveries.invalidate(lease.history(), rows);
    if (policy != OnWrite.UPDATE) {
      return deleted;
    }
    // The delete goes first and is retried, so a store that fails leaves no old value behind.
    List<Cached> values =
        changed.stream().map(logged -> tiers.entry(logged.balance(), lease)).toList();
    return CompletableFuture.allOf(deleted, tiers.store(values).exceptionally(failure -> null));
  }

  private static boolean isChange(Result result) {
    return result instanceof AccountSink.Accepted accepted && !accepted.receipt().replayed();
  }
}
