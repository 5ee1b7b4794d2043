package org.balanceservice.checker;

import java.util.Map;

/** Checks that a server's commits are the requests, each applied whole and at most once. */
final class Bookkeeping {
  private Bookkeeping() {}

  static void check(Timeline timeline, Map<Cause, Request> requests, Findings findings) {
    Limits.check(timeline, requests, findings);
    for (Commit commit : timeline.commits()) {
      Request request = requests.get(commit.cause);
      if (request == null ? commit.cause.needsARequest() : !fulfils(commit, request, timeline)) {
        findings.add(Violation.MISAPPLIED, request + " left " + commit.lines);
      }
      for (Line line : commit.lines) {
        if (line.availableCents() < 0 || line.heldCents() < 0) {
          findings.add(Violation.OVERDRAWN, line.toString());
        }
      }
    }
  }

  private static boolean fulfils(Commit commit, Request request, Timeline timeline) {
    return request.mayHaveRun()
        && commit.lines.size() == request.effects.size()
        && request.effects.stream().allMatch(effect -> shows(commit, effect, timeline));
  }

  private static boolean shows(Commit commit, Effect effect, Timeline timeline) {
    return commit.lines.stream()
        .filter(line -> line.account().equals(effect.account()))
        .anyMatch(line -> effect.leads(timeline.before(line), line));
  }
}
