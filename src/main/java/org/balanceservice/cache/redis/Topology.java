package org.balanceservice.cache.redis;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Knows which primary holds which key. */
interface Topology extends AutoCloseable {
  /** Null while no primary is known to hold the key. */
  @Nullable Primary holderOf(String key);

  /** Empty until a Cluster has first been reached. */
  List<Primary> primaries();

  /** Follows changes of the topology, and connects and probes each primary. Blocks. */
  void tend();

  /** The first primary that is up. A Cluster passes a message on from any of them. */
  default @Nullable Primary anyUp() {
    for (Primary primary : primaries()) {
      if (primary.isUp()) {
        return primary;
      }
    }
    return null;
  }

  @Override
  void close();
}
