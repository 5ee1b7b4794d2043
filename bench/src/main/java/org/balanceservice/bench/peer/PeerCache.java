package org.balanceservice.bench.peer;

import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Cache-aside, through a library's own API: its annotations would add a proxy to each call. */
interface PeerCache {
  /** Outlasts the benchmark, so that a peer never pays for expiry. */
  Duration LIFE = Duration.ofHours(2);

  /** The cached answer, else the loader's. Null, for no such account, is cached as well. */
  @Nullable AccountView get(String id, Function<String, @Nullable AccountView> loader);

  /** An account that the in-process tier holds, with no I/O. */
  default @Nullable AccountView local(String id) {
    return null;
  }

  /** Brings these accounts into every tier, in bulk. It prepares a run, and is never timed. */
  void fill(Set<String> ids, Function<Set<String>, Map<String, AccountView>> loader);

  void invalidate(String id);

  /** Empties every tier. */
  void clear();
}
