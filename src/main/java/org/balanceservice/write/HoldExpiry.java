package org.balanceservice.write;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.balanceservice.account.Command;
import org.balanceservice.account.Problem;
import org.balanceservice.account.Refusal;
import org.balanceservice.db.Database;
import org.balanceservice.db.Pool;
import org.balanceservice.freshness.Freshness;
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
   * next run, and with it the others of its account if another transaction holds that.
   */
  @Scheduled(fixedDelay = 400)
  void expire() {
    Set<String> heldAccounts = ConcurrentHashMap.newKeySet();
    List<Due> page = after(new Due(Instant.EPOCH.atOffset(ZoneOffset.UTC), "", ""));
    while (!page.isEmpty()) {
      freshness.checkRunning();
      page.stream()
          .filter(due -> !heldAccounts.contains(due.account))
          .map(due -> release(due, heldAccounts))
          .toList()
          .forEach(CompletableFuture::join);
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

  private CompletableFuture<?> release(Due due, Set<String> heldAccounts) {
    return queue
        .tryOnce(new Command.Expire(due.id))
        .handle(
            (receipt, failure) -> {
              if (failure != null) {
                log.warn(
                    "A hold that is due could not be released, and will be tried again", failure);
                if (failure.getCause() instanceof Refusal refusal
                    && refusal.problem() == Problem.ACCOUNT_BUSY) {
                  heldAccounts.add(due.account);
                }
              }
              return due;
            });
  }
}
