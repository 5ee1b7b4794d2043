package org.balanceservice.cache.redis;

import io.lettuce.core.RedisClient;
import java.util.List;

/** One primary. Under Sentinel, the client asks which one it is each time it connects. */
final class SingleTopology implements Topology {
  private static final int KEYS_PER_COMMAND = 1000;

  private final Primary primary;
  private final List<Primary> primaries;

  SingleTopology(RedisClient client, Deadline deadline) {
    Primary.Address address =
        new Primary.Address(
            "Redis",
            () -> client.connect(Request.CODEC),
            () -> client.connectPubSub(Request.CODEC),
            KEYS_PER_COMMAND);
    primary = new Primary(address, deadline, () -> {});
    primaries = List.of(primary);
  }

  @Override
  public Primary holderOf(String key) {
    return primary;
  }

  @Override
  public List<Primary> primaries() {
    return primaries;
  }

  @Override
  public void tend() {
    primary.tend();
  }

  @Override
  public void close() {
    primary.close();
  }
}
