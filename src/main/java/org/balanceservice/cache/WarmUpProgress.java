package org.balanceservice.cache;

import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * How far a warm-up has come.
 *
 * @param state queued, running, done or failed
 * @param done the ids dealt with so far, missing ones included
 * @param missing how many of them don't exist
 * @param missingIds the first 100 of those
 */
public record WarmUpProgress(
    String id, String state, int total, int done, int missing, List<String> missingIds) {
  private static final int MAX_MISSING_IDS = 100;

  static WarmUpProgress queued(int total) {
    return new WarmUpProgress(UUID.randomUUID().toString(), "queued", total, 0, 0, List.of());
  }

  public WarmUpProgress in(String next) {
    return new WarmUpProgress(id, next, total, done, missing, missingIds);
  }

  WarmUpProgress after(int batch, List<String> absent) {
    List<String> named =
        Stream.concat(missingIds.stream(), absent.stream()).limit(MAX_MISSING_IDS).toList();
    return new WarmUpProgress(id, state, total, done + batch, missing + absent.size(), named);
  }

  WarmUpProgress withoutIds() {
    return new WarmUpProgress(id, state, total, done, missing, List.of());
  }

  public boolean hasEnded() {
    return state.equals("done") || state.equals("failed");
  }
}
