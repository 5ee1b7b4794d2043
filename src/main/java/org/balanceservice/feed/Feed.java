package org.balanceservice.feed;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.balanceservice.cache.freshness.Freshness;
import org.balanceservice.cache.freshness.Lease;
import org.balanceservice.db.Database;
import org.balanceservice.db.LogPlace;
import org.balanceservice.db.LogReader;
import org.balanceservice.db.LogTurn;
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

  private final Database database;
  private final Freshness freshness;
  private final FeedTopic topic;
  private final LogTurn turn;
  private final LogReader<Instant> times;
  private final QuietLog failures = new QuietLog(log);
  private @Nullable Publisher publisher;
  private volatile @Nullable Instant unpublishedSince;

  Feed(Database database, Freshness freshness, FeedTopic topic) {
    this.database = database;
    this.freshness = freshness;
    this.topic = topic;
    turn = new LogTurn(database, "feed", Publisher.NOTHING);
    times = LogReader.ofTimes(database);
  }

  @Scheduled(fixedDelay = 500)
  synchronized void publish() {
    Lease lease = freshness.leaseNow();
    if (lease == null) {
      return;
    }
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
      if (topic.id() != null && freshness.isHeld() && !(e instanceof LogTurn.Lost)) {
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
    Optional<LogPlace> place = turn.take(lease.timeline());
    if (place.isEmpty()) {
      unpublishedSince = null;
      return;
    }
    noteNextLine(lease, place.get());
    String topicId = topic.id();
    if (topicId == null) {
      throw new IllegalStateException("Kafka is down, or lacks the feed's topic");
    }
    publisher =
        new Publisher(database, freshness, turn, topic, topicId, lease.timeline(), place.get());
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
    var next = times.after(lease.timeline(), place.towards(lease.applied()), 1);
    if (!next.isEmpty()) {
      unpublishedSince = next.get(0).content();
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
      turn.release();
    } catch (RuntimeException e) {
      log.debug("The feed's turn will run out instead", e);
    }
  }
}
