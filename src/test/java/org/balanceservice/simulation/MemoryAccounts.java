package org.balanceservice.simulation;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Lists;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.balanceservice.cache.Source;
import org.balanceservice.cache.Source.Stored;
import org.balanceservice.ledger.commit.AccountSink;
import org.balanceservice.ledger.commit.AccountSink.Commit;
import org.balanceservice.ledger.commit.AccountSink.Result;
import org.balanceservice.ledger.rules.Account;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Work;

/** One instance's statements on accounts. Each refuses a server that is on another timeline. */
final class MemoryAccounts implements Source, AccountSink {
  private static final int SCAN_PAGE = 3;

  private final World world;
  private final Connection connection;
  private final IdentityHashMap<Result, Integer> ranks = new IdentityHashMap<>();

  MemoryAccounts(World world, Connection connection) {
    this.world = world;
    this.connection = connection;
  }

  @Override
  public Function<String, Stored> load(long timeline, List<String> ids) {
    Map<String, Stored> found = new HashMap<>();
    int together = world.sabotage == Sabotage.LOADS_ARE_TORN ? 1 : ids.size();
    for (List<AccountId> part : Lists.partition(Lists.transform(ids, AccountId::new), together)) {
      for (var row : call("load", timeline, server -> part.stream().map(server::row).toList())) {
        long position = world.sabotage == Sabotage.LOADS_LOOK_SETTLED ? 0 : row.position();
        Account account = row.account();
        found.put(account.id().value(), new Stored(account.version(), account.json(), position));
      }
    }
    return found::get;
  }

  @Override
  public Commit commit(long timeline, List<? extends Work> commands) {
    record Open(Database server, long position) {}
    Function<Database, Open> begin = server -> new Open(server, server.begin());
    Open open =
        world.sabotage == Sabotage.WRITES_IGNORE_THE_TIMELINE
            ? connection.call("begin", begin)
            : call("begin", timeline, begin);
    return connection.call(
        "commit",
        primary -> {
          Commit commit = open.server.commit(open.position, commands);
          commit.results().forEach(result -> ranks.put(result, open.server.rank()));
          return commit;
        });
  }

  /** The state that the result's transaction left. */
  int rankOf(Result result) {
    return ranks.get(result);
  }

  Iterator<List<String>> scan(long timeline) {
    return new AbstractIterator<>() {
      private String last = "";

      @Override
      protected List<String> computeNext() {
        Function<Database, List<String>> query = server -> server.idsAfter(last, SCAN_PAGE);
        List<String> page =
            world.sabotage == Sabotage.SCANS_IGNORE_THE_TIMELINE
                ? connection.call("scan", query)
                : call("scan", timeline, query);
        if (page.isEmpty()) {
          return endOfData();
        }
        last = page.get(page.size() - 1);
        return page;
      }
    };
  }

  <T> T call(String name, long timeline, Function<Database, T> statement) {
    return connection.call(
        name,
        server -> {
          if (server.fleet.timeline != timeline) {
            throw Problem.NO_LEASE.because("The simulated server is on another timeline.");
          }
          return statement.apply(server);
        });
  }
}
