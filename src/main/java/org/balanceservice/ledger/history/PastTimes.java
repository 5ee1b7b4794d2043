package org.balanceservice.ledger.history;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.balanceservice.db.SettledReads;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.IdRange;
import org.balanceservice.ledger.rules.Problem;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Waits until no change can get a given time any more, so that an answer about it is final. */
@Component
public record PastTimes(VersionSearch versions, SettledReads reads) {
  /** How far a caller's clock may run ahead of this one. */
  static final Duration TOLERANCE = Duration.ofSeconds(2);

  private static final Duration PATIENCE = Duration.ofSeconds(1);
  private static final Duration PATIENCE_FOR_ALL = Duration.ofSeconds(5);
  private static final Duration PAUSE = Duration.ofMillis(20);

  /**
   * The accounts for a report. With a time, it blocks until that is past and its writers have
   * ended: one may have dated a change at 23:59:59.998, and commit it after midnight.
   */
  public AllAccounts accounts(IdRange ids, @Nullable Instant asOf) {
    if (asOf != null) {
      whenPast(asOf).join();
      long deadline = System.nanoTime() + PATIENCE_FOR_ALL.toNanos();
      Set<String> writers = new HashSet<>(versions.writersBefore(asOf));
      while (!writers.isEmpty()) {
        if (System.nanoTime() - deadline > 0) {
          throw Problem.ACCOUNT_BUSY.because(
              "A transaction that changes accounts began before that time, and is still open.");
        }
        Uninterruptibles.sleepUninterruptibly(PAUSE);
        writers.retainAll(versions.writersBefore(asOf));
      }
    }
    return new AllAccounts(ids, asOf);
  }

  /** The account's last version before a time that is past, once its writers have ended. */
  long finalVersionBefore(AccountId id, Instant time) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    do {
      OptionalLong version = versions.finalBefore(id, time);
      if (version.isPresent()) {
        return version.getAsLong();
      }
      Uninterruptibles.sleepUninterruptibly(PAUSE);
    } while (System.nanoTime() - deadline < 0);
    throw Problem.ACCOUNT_BUSY.because(
        "Another transaction holds account %s, and may yet add a change from before that time."
            .formatted(id));
  }

  /**
   * Ends once the time is past, and holds neither a thread nor a connection until then. Refuses a
   * time that is further ahead than the tolerance.
   */
  CompletableFuture<Instant> whenPast(Instant time) {
    Instant now = versions.now();
    Duration ahead = Duration.between(now, time);
    if (ahead.isNegative()) {
      return CompletableFuture.completedFuture(time);
    } else if (ahead.compareTo(TOLERANCE) > 0) {
      throw Problem.INVALID_PARAMETER.because(
          "%s is in the future, so the balance at that time is not known yet. The database's clock says %s."
              .formatted(time, now));
    }
    Executor later =
        CompletableFuture.delayedExecutor(
            ahead.toMillis() + 1, TimeUnit.MILLISECONDS, reads.afterWaiting());
    return CompletableFuture.completedFuture(time).thenComposeAsync(this::whenPast, later);
  }
}
