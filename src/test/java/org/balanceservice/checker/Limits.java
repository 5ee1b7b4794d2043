package org.balanceservice.checker;

import static java.util.Comparator.comparingLong;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Follows each hold and each reversed transfer through its account's lines. Nothing may take more
 * than remains, and an ending or a reversal of the rest must take just that.
 */
final class Limits {
  /** What remains of a hold or a transfer, as one account sees it. */
  private record Budget(String name, String account) {}

  private final Map<Budget, Long> remaining = new HashMap<>();
  private final Findings findings;

  private Limits(Findings findings) {
    this.findings = findings;
  }

  static void check(Timeline timeline, Map<Cause, Request> requests, Findings findings) {
    Limits limits = new Limits(findings);
    timeline.commits().stream()
        .flatMap(commit -> commit.lines.stream())
        .sorted(comparingLong(Line::version))
        .forEach(line -> limits.follow(timeline.before(line), line, requests.get(line.cause())));
  }

  private void follow(Line before, Line line, Request request) {
    long released = before.heldCents() - line.heldCents();
    Cause cause = line.cause();
    if (cause.kind() == Cause.Kind.HOLD) {
      remaining.put(new Budget(cause.name(), line.account()), -released);
    } else if (cause.endsAHold() && line.cents() <= before.cents()) {
      take(new Budget(cause.name(), line.account()), released, true, line);
    }
    for (Effect effect : request == null ? List.<Effect>of() : request.effects) {
      if (!effect.account().equals(line.account())) {
        continue;
      }
      if (effect instanceof Effect.Draws draw) {
        take(new Budget(draw.hold(), line.account()), released, false, line);
      } else if (effect instanceof Effect.Reverses reversal) {
        Budget budget = new Budget(reversal.original(), line.account());
        remaining.putIfAbsent(budget, reversal.paidCents());
        take(budget, reversal.moved(before, line), reversal.cents() == 0, line);
      }
    }
  }

  private void take(Budget budget, long cents, boolean all, Line line) {
    long left = remaining.merge(budget, -cents, Long::sum);
    if (cents <= 0 || left < 0 || (all && left > 0)) {
      findings.add(Violation.MISAPPLIED, line + " left " + left + " cents of " + budget);
    }
  }
}
