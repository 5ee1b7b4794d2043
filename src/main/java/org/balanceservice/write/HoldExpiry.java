package org.balanceservice.write;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Iterators;
import com.google.common.collect.Multiset;
import com.google.common.collect.Streams;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.balanceservice.account.Command;
import org.balanceservice.account.Problem;
import org.balanceservice.account.Refusal;
import org.balanceservice.cache.freshness.Freshness;
import org.balanceservice.db.Database;
import org.balanceservice.db.Pool;
import org.balanceservice.support.QuietLog;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Finds the holds whose time has come. Each is judged again under its account's lock. */
@Component
final class HoldExpiry {
  private static final QuietLog log = new QuietLog(LoggerFactory.getLogger(HoldExpiry.class));

  /** A caller's write may queue behind one page. */
  private static final int PAGE = 500;

  /**
   * A group that the database refuses is halved, at two transactions for each hold at fault. So a
   * run starts with this few at a time, and goes back to it after a refusal.
   */
  private static final int FEW = 8;

  private record Due(OffsetDateTime time, String id, String account) {}

  private final Database database;
  private final WriteQueue queue;
  private final Freshness freshness;

  HoldExpiry(Database database, WriteQueue queue, Freshness freshness) {
    this.database = database;
    this.queue = queue;
    this.freshness = freshness;
  }

  /**
   * Goes through all due holds, the oldest first. One that can't be released is passed by until the
   * next run, and so is an account once that has happened to a few of its holds.
   */
  @Scheduled(fixedDelay = 400)
  void expire() {
    Multiset<String> failures = ConcurrentHashMultiset.create();
    int atOnce = FEW;
    List<Due> page = after(new Due(Instant.EPOCH.atOffset(ZoneOffset.UTC), "", ""));
    while (!page.isEmpty()) {
      Iterator<Due> left =
          Iterators.filter(page.iterator(), due -> failures.count(due.account) < FEW);
      while (left.hasNext()) {
        freshness.checkRunning();
        List<CompletableFuture<Boolean>> refusals =
            Streams.stream(Iterators.limit(left, atOnce))
                .map(due -> release(due, failures))
                .toList();
        boolean refused = refusals.stream().filter(CompletableFuture::join).count() > 0;
        atOnce = refused ? FEW : Math.min(PAGE, 4 * atOnce);
      }
      page = page.size() < PAGE ? List.of() : after(page.get(PAGE - 1));
    }
  }

  private List<Due> after(Due last) {
    return database
        .trip(Pool.CHORES)
        .list(
            """
            select expires_at, id, account_id from hold
            where state = 'open' and expires_at >= ? and expires_at <= current_timestamp
              and (expires_at > ? or id > ?)
            order by state, expires_at, id limit ?""",
            (row, n) ->
                new Due(row.getObject(1, OffsetDateTime.class), row.getString(2), row.getString(3)),
            last.time,
            last.time,
            last.id,
            PAGE);
  }

  /** Completes with whether it failed for another reason than a lock, which costs little. */
  private CompletableFuture<Boolean> release(Due due, Multiset<String> failures) {
    return queue
        .tryOnce(new Command.Expire(due.id))
        .handle(
            (receipt, failure) -> {
              if (failure == null) {
                return false;
              }
              log.warn(
                  "A hold that is due could not be released, and will be tried again", failure);
              failures.add(due.account);
              return !(failure.getCause() instanceof Refusal refusal
                  && refusal.problem() == Problem.ACCOUNT_BUSY);
            });
  }
}
