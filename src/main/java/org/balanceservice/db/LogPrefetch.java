package org.balanceservice.db;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.balanceservice.cache.freshness.FleetLog.Line;
import org.balanceservice.cache.freshness.FleetLog.View;
import org.balanceservice.cache.freshness.Snapshot;
import org.balanceservice.cache.freshness.Snapshot.Span;
import org.balanceservice.db.LogLines.Row;
import org.jspecify.annotations.Nullable;

/**
 * Saves most beats their second round trip. A beat takes a view and then asks for the lines that
 * are new in it. Those nearly always lie just past the view before, so they are read along with it.
 */
final class LogPrefetch {
  private static final int POSITIONS = 64;
  private static final int MAX_LINES = 2_000;

  /** After a longer pause, an open transaction may have put millions of lines in the way. */
  private static final Duration RECENT = Duration.ofSeconds(1);

  /**
   * The latest view, and the rows that were read after it. Of the positions in the span that the
   * snapshot sees, they are all.
   */
  private record Seen(long timeline, long nanos, Snapshot snapshot, Span span, List<Row> rows) {
    boolean covers(Span wanted) {
      return span.first() <= wanted.first()
          && wanted.end() <= span.end()
          && LongStream.range(wanted.first(), wanted.end()).allMatch(snapshot::sees);
    }
  }

  private static final Span NOTHING = new Span(0, 0);

  private final LogLines log;
  private volatile @Nullable Seen seen;

  /** Whether the last lines were too many to be read along, as they are under batches. */
  private volatile boolean busy;

  LogPrefetch(LogLines log) {
    this.log = log;
  }

  /** Runs a trip that takes a view. */
  View runWith(RoundTrip trip, long timeline, Supplier<View> view) {
    Seen before = seen;
    long nanos = System.nanoTime();
    Span span = NOTHING;
    List<Row> rows = List.of();
    if (before != null
        && before.timeline == timeline
        && nanos - before.nanos < RECENT.toNanos()
        && !busy) {
      span = new Span(before.snapshot.next(), before.snapshot.next() + POSITIONS);
      rows = log.ask(trip, List.of(span), MAX_LINES);
    }
    trip.run();
    boolean whole = rows.size() <= MAX_LINES;
    seen = new Seen(timeline, nanos, view.get().snapshot(), whole ? span : NOTHING, rows);
    return view.get();
  }

  /** As {@link LogLines#within}. */
  Optional<List<Line>> within(long timeline, List<Span> spans, int limit) {
    Seen last = seen;
    if (last == null || last.timeline != timeline || !spans.stream().allMatch(last::covers)) {
      Optional<List<Line>> lines = log.within(timeline, spans, limit);
      if (!spans.isEmpty()) {
        busy = lines.isEmpty() || lines.get().size() > MAX_LINES;
      }
      return lines;
    }
    Predicate<Row> wanted = row -> spans.stream().anyMatch(span -> span.holds(row.position()));
    return log.lines(last.rows.stream().filter(wanted).toList(), limit);
  }
}
