package org.balanceservice.ledger.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.ledger.log.LogReader.PAGE_SIZE;

import com.google.common.collect.ImmutableSortedSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.balanceservice.cache.freshness.Snapshot;
import org.balanceservice.db.Database;
import org.balanceservice.db.Pool;
import org.balanceservice.db.PoolRouter;
import org.balanceservice.db.RoundTrip;
import org.balanceservice.db.SetStatement;
import org.balanceservice.ledger.log.LogPlace;
import org.balanceservice.ledger.log.LogReader;
import org.balanceservice.ledger.tables.HistoryRow;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.ServiceContext;
import org.balanceservice.testing.Setup;
import org.balanceservice.testing.TestDatabase;
import org.junit.jupiter.api.Test;

/** Pages through a seeded history whose transactions commit in another order than they began. */
class AccountOrderIT {
  private static final int TRANSACTIONS = 60;

  /** A snapshot, and each account's version in it. */
  private record Moment(Snapshot snapshot, Map<String, Long> versions) {}

  private record Line(long position, String accountId, long version) {}

  private final Random random = new Random(1);
  private final List<Line> history = new ArrayList<>();
  private final List<Moment> moments = new ArrayList<>();

  @Test
  void onH2() {
    check(Setup.of());
  }

  @Test
  void onPostgres() {
    try (TestDatabase database = PostgresServer.shared().newDatabase()) {
      check(Setup.of(database));
    }
  }

  private void check(Setup setup) {
    makeHistory();
    try (ServiceContext service = setup.start(FeedQueries.class)) {
      store(service.bean(Database.class).trip(Pool.BULK, 0));
      var order = new AccountOrder(service.bean(LogReader.class), service.bean(FeedQueries.class));

      Map<String, Long> versions = new HashMap<>();
      LogPlace place = LogPlace.at(Publisher.NOTHING);
      for (Moment moment : moments) {
        place = place.towards(moment.snapshot);
        while (!place.isAtEnd()) {
          LogPlace from = place;
          AccountOrder.Page page =
              service.bean(PoolRouter.class).on(Pool.BACKGROUND, () -> order.next(from));
          assertThat(page.lines()).hasSizeLessThanOrEqualTo(PAGE_SIZE);
          for (HistoryRow line : page.lines()) {
            assertThat(line.version)
                .as("the next version of %s", line.accountId)
                .isEqualTo(versions.merge(line.accountId, 1L, Long::sum));
          }
          place = page.next();
        }
        assertThat(versions).isEqualTo(moment.versions);
      }
    }
  }

  /** Most transactions are small. Some have over a page of one account, or of many. */
  private void makeHistory() {
    Map<String, Long> versions = new HashMap<>();
    List<Long> running = new ArrayList<>();
    long next = 0;
    for (int ended = 1; ended <= TRANSACTIONS; ended++) {
      while (running.size() < 5) {
        running.add(next++);
      }
      long position = running.remove(random.nextInt(running.size()));
      boolean isLarge = ended % 7 == 0;
      int accounts = isLarge ? List.of(1, 3, 4 * PAGE_SIZE).get(ended % 3) : 10;
      for (int i = isLarge ? PAGE_SIZE + random.nextInt(500) : random.nextInt(20); i > 0; i--) {
        String id = "a" + random.nextInt(accounts);
        history.add(new Line(position, id, versions.merge(id, 1L, Long::sum)));
      }
      if (ended == TRANSACTIONS || random.nextInt(12) == 0) {
        var snapshot = new Snapshot(next, ImmutableSortedSet.copyOf(running));
        moments.add(new Moment(snapshot, Map.copyOf(versions)));
      }
    }
  }

  private void store(RoundTrip trip) {
    new SetStatement<>(trip, "account_history", history)
        .text("account_id", Line::accountId)
        .column("version", "bigint", Line::version)
        .column("log_position", "bigint", Line::position)
        .text("kind", line -> "sql")
        .text("currency", line -> "CNY")
        .column("amount", "int", line -> 0)
        .column("balance", "int", line -> 0)
        .insert();
    trip.run();
  }
}
