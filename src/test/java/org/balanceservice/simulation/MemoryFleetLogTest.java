package org.balanceservice.simulation;

import java.util.stream.Stream;
import org.balanceservice.cache.freshness.FleetLog;
import org.balanceservice.ledger.rules.AccountId;
import org.junit.jupiter.api.AutoClose;

class MemoryFleetLogTest extends FleetLogContract {
  @AutoClose private final World world = new World();

  @Override
  FleetLog log() {
    return world.node(Node.Settings.USUAL).log;
  }

  @Override
  Runnable beginCreating(String... ids) {
    long position = world.database().begin();
    AccountId[] accounts = Stream.of(ids).map(AccountId::new).toArray(AccountId[]::new);
    return () -> world.database().commit(position, accounts);
  }
}
