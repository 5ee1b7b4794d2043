package org.balanceservice.ledger.feed;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.balanceservice.cache.freshness.Freshness;
import org.balanceservice.cache.freshness.Lease;
import org.balanceservice.db.Pool;
import org.balanceservice.db.PoolRouter;
import org.balanceservice.ledger.log.LogPlace;
import org.balanceservice.ledger.log.LogTurns;
import org.balanceservice.support.QuietLog;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.annotation.Scheduled;

/**
 * Publishes whenever this instance has the turn. Taking over costs a new producer and a look at the
 * topic, so an instance keeps the turn for as long as it has lines to publish and does not fail.
 */
final class Feed implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Feed.class);

  private final Publisher.Parts parts;
  private final PoolRouter router;
  private final Freshness freshness;
  private final FeedTopic topic;
  private final QuietLog failures = new QuietLog(log);
  private @Nullable Publisher publisher;
  private volatile @Nullable Instant unpublishedSince;

  Feed(Publisher.Parts parts, PoolRouter router) {
    this.parts = parts;
    this.router = router;
    freshness = parts.freshness();
    topic = parts.topic();
    parts.turns().register(Publisher.READER, Publisher.NOTHING);
  }

  @Scheduled(fixedDelay = 500)
  synchronized void publish() {
    Lease lease = freshness.leaseNow();
    if (lease != null) {
      router.run(Pool.BACKGROUND, lease.timeline(), () -> publish(lease));
    }
  }

  private void publish(Lease lease) {
    try {
      if (publisher == null || !publisher.isCurrent(lease.timeline())) {
        takeOver(lease);
      }
      if (publisher != null) {
        catchUp(publisher, lease);
      }
    } catch (RuntimeException e) {
      close();
      // An outage is reported where Kafka is watched.
      if (topic.id() != null && freshness.isHeld() && !(e instanceof LogTurns.Lost)) {
        failures.warn("The change feed is delayed", e);
      }
    }
  }

  /** The age of the line that this instance has come to, or 0 if the feed has caught up. */
  long lagSeconds() {
    Instant since = unpublishedSince;
    return since == null ? 0 : Math.max(0, Duration.between(since, Instant.now()).toSeconds());
  }

  private void takeOver(Lease lease) {
    closePublisher();
    Optional<LogPlace> place = parts.turns().take(Publisher.READER);
    if (place.isEmpty()) {
      unpublishedSince = null;
      return;
    }
    noteNextLine(lease, place.get());
    String topicId = topic.id();
    if (topicId == null) {
      throw new IllegalStateException("Kafka is down, or lacks the feed's topic");
    }
    publisher = new Publisher(parts, topicId, lease.timeline(), place.get());
    publisher.takeOver();
  }

  /** Up to this instance's last beat. While nothing is written, that is one query. */
  private void catchUp(Publisher current, Lease lease) {
    while (!current.place().towards(lease.applied()).isAtEnd()) {
      freshness.checkRunning();
      if (!noteNextLine(lease, current.place()) && current.place().isAtEnd()) {
        current.skipTo(lease.applied());
      } else {
        current.publishPage(lease.applied());
      }
    }
    unpublishedSince = null;
  }

  /** Returns whether there is one. */
  private boolean noteNextLine(Lease lease, LogPlace place) {
    var next = parts.log().after(place.towards(lease.applied()), 1);
    if (!next.isEmpty()) {
      unpublishedSince = next.get(0).time();
    }
    return !next.isEmpty();
  }

  private void closePublisher() {
    if (publisher != null) {
      publisher.close();
      publisher = null;
    }
  }

  /** Leaves the turn to whichever instance comes first. */
  @Override
  public synchronized void close() {
    closePublisher();
    try {
      router.run(Pool.BACKGROUND, router.timeline(), () -> parts.turns().release(Publisher.READER));
    } catch (RuntimeException e) {
      log.debug("The feed's turn will run out instead", e);
    }
  }
}
