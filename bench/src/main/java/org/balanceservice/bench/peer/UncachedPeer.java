package org.balanceservice.bench.peer;

import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Every read goes to the database. */
final class UncachedPeer implements PeerCache {
  @Override
  public @Nullable AccountView get(String id, Function<String, @Nullable AccountView> loader) {
    return loader.apply(id);
  }

  @Override
  public void fill(Set<String> ids, Function<Set<String>, Map<String, AccountView>> loader) {}

  @Override
  public void invalidate(String id) {}

  @Override
  public void clear() {}
}
