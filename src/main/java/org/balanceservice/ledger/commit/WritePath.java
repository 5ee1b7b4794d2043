package org.balanceservice.ledger.commit;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.balanceservice.cache.Source.Stored;
import org.balanceservice.cache.Tiers;
import org.balanceservice.cache.freshness.Change;
import org.balanceservice.cache.freshness.Freshness;
import org.balanceservice.cache.freshness.Lease;
import org.balanceservice.cache.freshness.Settlement;
import org.balanceservice.cache.freshness.Time;
import org.balanceservice.cache.invalidation.Invalidator;
import org.balanceservice.db.Outage;
import org.balanceservice.ledger.commit.AccountSink.Commit;
import org.balanceservice.ledger.commit.AccountSink.Result;
import org.balanceservice.ledger.rules.Account;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Work;
import org.balanceservice.settings.BalanceSettings.OnWrite;

/** Takes a group of commands through commit, the delete from Redis, and settling. */
public record WritePath(
    Freshness freshness,
    AccountSink sink,
    Tiers tiers,
    Invalidator invalidator,
    OnWrite policy,
    Time time,
    WriteCounts counts) {

  /**
   * Blocks until the group has committed. Its results come once they are settled. That goes for
   * refusals and replays too, since they tell of what other writers have committed.
   */
  public CompletableFuture<List<Result>> write(List<? extends Work> group) {
    // Taken before the transaction: a later ticket could vouch for a value that is already
    // outdated.
    Lease lease = freshness.lastLease();
    if (policy == OnWrite.INVALIDATE_FIRST) {
      deleteFirst(group, lease);
    }
    Commit commit = sink.commit(lease.timeline(), group);
    long committedAt = time.nanos();
    counts.committed.add(commit.applied());

    if (commit.changed().isEmpty() && commit.results().stream().noneMatch(Result::awaitsSettling)) {
      return CompletableFuture.completedFuture(commit.results());
    }
    CompletableFuture<Settlement.Outcome> settled = lease.epoch().settlement().settle();
    return settled
        .exceptionallyCompose(lost -> CompletableFuture.failedFuture(Outage.unknownOutcome()))
        .thenCombine(cleanRedis(commit.changed(), lease, settled), (outcome, cleaned) -> outcome)
        .thenApply(
            outcome -> {
              counts.settled(outcome, commit.applied(), time.nanos() - committedAt);
              return commit.results();
            });
  }

  private void deleteFirst(List<? extends Work> group, Lease lease) {
    List<String> ids =
        group.stream()
            .flatMap(work -> work.commands().stream())
            .flatMap(command -> command.accounts().stream())
            .map(AccountId::value)
            .distinct()
            .toList();
    time.await(
        tiers.shared().delete(lease.timeline(), ids),
        time.nanos() + lease.epoch().leaseLength().toNanos());
  }

  /** The floors make old values unusable anyway. This keeps Redis itself true. */
  private CompletableFuture<Void> cleanRedis(
      List<Account> changed, Lease lease, CompletableFuture<?> settled) {
    if (changed.isEmpty()) {
      return CompletableFuture.completedFuture(null);
    }
    CompletableFuture<Void> deleted =
        invalidator.invalidate(
            lease.timeline(),
            changed.stream()
                .map(account -> new Change(account.id().value(), account.version()))
                .toList());
    if (policy != OnWrite.UPDATE) {
      return deleted;
    }
    Map<String, Stored> written = new LinkedHashMap<>();
    changed.forEach(
        account ->
            written.put(account.id().value(), new Stored(account.version(), account.json(), 0)));
    // The delete goes first and is retried, so a store that fails leaves no old value behind.
    return CompletableFuture.allOf(deleted, settled)
        .thenCompose(both -> tiers.storeSettled(written, lease))
        .exceptionally(failure -> null);
  }
}
