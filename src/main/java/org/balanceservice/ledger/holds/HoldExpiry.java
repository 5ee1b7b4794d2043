package org.balanceservice.ledger.holds;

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
import org.balanceservice.cache.freshness.Freshness;
import org.balanceservice.db.Pool;
import org.balanceservice.db.PoolRouter;
import org.balanceservice.ledger.commit.WriteQueue;
import org.balanceservice.ledger.rules.Command;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Refusal;
import org.balanceservice.ledger.tables.HoldRow;
import org.balanceservice.support.QuietLog;
import org.slf4j.LoggerFactory;
import org.springframework.data.domain.Limit;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Finds the holds whose time has come. Each is judged again under its account's lock. */
@Component
record HoldExpiry(HoldRepository holds, PoolRouter router, WriteQueue queue, Freshness freshness) {
  private static final QuietLog log = new QuietLog(LoggerFactory.getLogger(HoldExpiry.class));

  /** A caller's write may queue behind one page. */
  private static final int PAGE = 500;

  /**
   * A group that the database refuses is halved, at two transactions for each hold at fault. So a
   * run starts with this few at a time, and goes back to it after a refusal.
   */
  private static final int FEW = 8;

  /**
   * Goes through all due holds, the oldest first. One that can't be released is passed by until the
   * next run, and so is an account once that has happened to a few of its holds.
   */
  @Scheduled(fixedDelay = 400)
  void expire() {
    Multiset<String> failures = ConcurrentHashMultiset.create();
    int atOnce = FEW;
    List<HoldRow> page = dueAfter(Instant.EPOCH.atOffset(ZoneOffset.UTC), "");
    while (!page.isEmpty()) {
      Iterator<HoldRow> left =
          Iterators.filter(page.iterator(), due -> failures.count(due.accountId) < FEW);
      while (left.hasNext()) {
        freshness.checkRunning();
        List<CompletableFuture<Boolean>> refusals =
            Streams.stream(Iterators.limit(left, atOnce))
                .map(due -> release(due, failures))
                .toList();
        boolean refused = refusals.stream().filter(CompletableFuture::join).count() > 0;
        atOnce = refused ? FEW : Math.min(PAGE, 4 * atOnce);
      }
      HoldRow last = page.get(page.size() - 1);
      page = page.size() < PAGE ? List.of() : dueAfter(last.expiresAt, last.id);
    }
  }

  private List<HoldRow> dueAfter(OffsetDateTime time, String id) {
    return router.on(Pool.BACKGROUND, () -> holds.findDue(time, id, Limit.of(PAGE)));
  }

  /** Completes with whether it failed for another reason than a lock, which costs little. */
  private CompletableFuture<Boolean> release(HoldRow due, Multiset<String> failures) {
    return queue
        .tryOnce(new Command.Expire(due.id))
        .handle(
            (receipt, failure) -> {
              if (failure == null) {
                return false;
              }
              log.warn(
                  "A hold that is due could not be released, and will be tried again", failure);
              failures.add(due.accountId);
              return !(failure.getCause() instanceof Refusal refusal
                  && refusal.problem() == Problem.ACCOUNT_BUSY);
            });
  }
}
