package org.balanceservice.ledger.feed;

import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.balanceservice.cache.freshness.Freshness;
import org.balanceservice.cache.freshness.Snapshot;
import org.balanceservice.ledger.feed.Corrections.Comparison;
import org.balanceservice.ledger.history.HistoryLine;
import org.balanceservice.ledger.log.LogPlace;
import org.balanceservice.ledger.log.LogReader;
import org.balanceservice.ledger.log.LogTurns;

/**
 * One instance's turn at the feed, on one timeline and one topic. It is of no use after a failure.
 *
 * <p>It can't know what became of the last turn: its publisher may have died in mid-page, may wake
 * up yet, or may have published commits that are lost, along with its record of them. So each turn
 * begins alike. It fences earlier publishers, reads what the topic holds beyond the stored {@link
 * TopicPlace}, and corrects what history does not hold.
 */
final class Publisher implements AutoCloseable {
  /** It does not even see position 0, which the lines from before storage format 2 have. */
  static final Snapshot NOTHING = new Snapshot(0, ImmutableSortedSet.of());

  static final String READER = "feed";

  /** What all turns of an instance work with. */
  record Parts(
      Freshness freshness,
      LogTurns turns,
      LogReader log,
      FeedQueries queries,
      Corrections corrections,
      FeedTopic topic) {}

  private final Parts parts;
  private final FeedTopic topic;
  private final Corrections corrections;
  private final String topicId;
  private final long timeline;
  private final AccountOrder order;
  private final TopicWriter writer;
  private final Map<Integer, Long> offsets = new HashMap<>();
  private LogPlace place;

  /** From the place that came with the turn. All its calls must be routed to the timeline. */
  Publisher(Parts parts, String topicId, long timeline, LogPlace place) {
    this.parts = parts;
    this.topicId = topicId;
    this.timeline = timeline;
    this.place = place;
    topic = parts.topic;
    corrections = parts.corrections;
    order = new AccountOrder(parts.log, parts.queries);
    writer = topic.writer();
  }

  boolean isCurrent(long currentTimeline) {
    return timeline == currentTimeline && topicId.equals(topic.id());
  }

  LogPlace place() {
    return place;
  }

  /** Call it once, before any line is published. */
  void takeOver() {
    TopicPlace stored = parts.queries.topicPlace();
    boolean mayBeRestored = stored.timeline() != timeline;
    try (TopicReader reader = topic.reader()) {
      if (stored.topicId().equals(topicId)
          && stored.deployment().equals(topic.deployment().id())
          && reader.reaches(stored.offsets())) {
        offsets.putAll(stored.offsets());
      } else {
        goBackTo(NOTHING);
      }
      reader.seek(offsets);
      // Before the fence, so that a deployment in another's topic does not disturb its publisher.
      checkToEnd(reader, mayBeRestored);
      writer.fenceEarlierWriters();
      checkToEnd(reader, mayBeRestored);
    }
    // A publisher that froze before its fence, and lost the turn meanwhile, fails here.
    save(() -> {});
    publishCorrections();
  }

  /** Moves over a range that has no lines. That is not worth a write to the database. */
  void skipTo(Snapshot now) {
    place = LogPlace.at(now);
  }

  /** Publishes a page on the way to this snapshot, and moves on once Kafka has it. */
  void publishPage(Snapshot now) {
    // Kafka would refuse a publisher whose turn has passed, but only once its successor has begun.
    parts.turns.save(READER, place, () -> {});
    AccountOrder.Page page = order.next(place.towards(now));
    // Whoever hears of a version must not read an older one from any instance.
    parts.freshness.lastLease().epoch().settlement().settle().join();
    write(
        Lists.transform(
            page.lines(), line -> Map.entry(line.accountId, HistoryLine.jsonWithAccountId(line))));
    place = page.next();
    save(() -> {});
  }

  private void checkToEnd(TopicReader reader, boolean mayBeRestored) {
    while (!reader.isAtEnd()) {
      parts.freshness.checkRunning();
      List<Comparison> comparisons = corrections.compare(reader.poll());
      comparisons.forEach(comparison -> goBackIfOvertaken(comparison, mayBeRestored));
      offsets.putAll(reader.offsets());
      save(() -> corrections.note(comparisons, place.target()));
    }
  }

  /**
   * A record about a line that the place has already passed comes from an older copy of the
   * database, as when a later backup is restored after an earlier one. It may have left consumers
   * behind the place.
   */
  private void goBackIfOvertaken(Comparison comparison, boolean mayBeRestored) {
    if (comparison.isSeenBy(comparison.matches() ? place.done() : place.target())) {
      goBackTo(NOTHING);
    } else if (mayBeRestored && comparison.isSeenBy(place.target())) {
      goBackTo(place.done());
    }
  }

  /** Keeps the target, which tells {@link Corrections} the lines that can't have been lost. */
  private void goBackTo(Snapshot done) {
    place = LogPlace.between(done, place.target());
  }

  private void publishCorrections() {
    Corrections.Page page = corrections.after("", place.target());
    while (!page.accounts().isEmpty()) {
      parts.freshness.checkRunning();
      write(Lists.transform(page.records(), r -> Map.entry(r.accountId(), r.json().toString())));
      List<String> done = page.accounts();
      save(() -> corrections.forget(done));
      page = corrections.after(done.get(done.size() - 1), place.target());
    }
  }

  private void write(List<Map.Entry<String, String>> records) {
    offsets.putAll(writer.write(records));
  }

  private void save(Runnable alongside) {
    var onTopic = new TopicPlace(topicId, topic.deployment().id(), timeline, offsets);
    parts.turns.save(
        READER,
        place,
        () -> {
          alongside.run();
          parts.queries.store(onTopic);
        });
  }

  @Override
  public void close() {
    writer.close();
  }
}
