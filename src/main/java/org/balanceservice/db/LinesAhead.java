package org.balanceservice.db;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.balanceservice.freshness.FleetLog.Line;
import org.balanceservice.freshness.FleetLog.View;
import org.balanceservice.freshness.Snapshot.Span;
import org.jspecify.annotations.Nullable;

/**
 * Saves most beats their second round trip. A beat takes a view and then asks for the lines that
 * are new in it. Those nearly always lie just past the view before, so they are read along with it.
 * Only the heartbeat's thread calls this.
 */
final class LinesAhead {
  private static final int POSITIONS = 64;
  private static final int MAX_LINES = 2_000;

  /** After a longer pause, an open transaction may have put millions of lines in the way. */
  private static final Duration RECENT = Duration.ofSeconds(1);

  /** A view's end, and the lines that came with it: all of a span that the view sees, or more. */
  private record Seen(long timeline, long nanos, long next, Span span, List<Line> lines) {}

  private static final Span NOTHING = new Span(0, 0);

  private final LogLines log;
  private @Nullable Seen seen;

  LinesAhead(LogLines log) {
    this.log = log;
  }

  /** Runs a trip that takes a view. */
  View runWith(RoundTrip trip, long timeline, Supplier<View> view) {
    Seen before = seen;
    seen = null;
    long nanos = System.nanoTime();
    Span span = NOTHING;
    Supplier<Optional<List<Line>>> ahead = Optional::empty;
    if (before != null && before.timeline == timeline && nanos - before.nanos < RECENT.toNanos()) {
      span = new Span(before.next, before.next + POSITIONS);
      ahead = log.ask(trip, List.of(span), MAX_LINES);
    }
    trip.run();
    Optional<List<Line>> lines = ahead.get();
    long next = view.get().snapshot().next();
    seen =
        new Seen(timeline, nanos, next, lines.isEmpty() ? NOTHING : span, lines.orElse(List.of()));
    return view.get();
  }

  /** As {@link LogLines#within}, for spans that the latest view sees. */
  Optional<List<Line>> within(long timeline, List<Span> spans, int limit) {
    Seen last = seen;
    if (last == null || last.timeline != timeline || !spans.stream().allMatch(last.span::holds)) {
      return log.within(timeline, spans, limit);
    }
    List<Line> lines =
        last.lines.stream()
            .filter(line -> spans.stream().anyMatch(span -> span.holds(line.position())))
            .toList();
    return lines.size() > limit ? Optional.empty() : Optional.of(lines);
  }
}
