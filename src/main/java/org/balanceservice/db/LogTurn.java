package org.balanceservice.db;

import java.security.SecureRandom;
import java.util.Optional;
import java.util.function.Consumer;
import org.balanceservice.cache.freshness.Snapshot;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * A row of {@code log_reader}: a reader's place, and which instance may move it. Nothing stays open
 * between two calls, so a reader that is slow or fails holds no lock and no snapshot.
 */
public final class LogTurn {
  /** Another instance has taken the turn. */
  public static final class Lost extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  /** An instance that dies in its turn keeps the others out for this long. */
  private static final String PROLONG =
      "update log_reader set held_until = current_timestamp + interval '10' second";

  private static final String TAKE =
      PROLONG
          + ", holder = ? where name = ?"
          + " and (holder = ? or held_until is null or held_until < current_timestamp)";

  private final Database database;
  private final String name;
  private final long self = new SecureRandom().nextLong(1, Long.MAX_VALUE);

  /**
   * @param start where to begin if no reader of this name ever ran
   */
  public LogTurn(Database database, String name, Snapshot start) {
    this.database = database;
    this.name = name;
    try {
      database
          .trip(Pool.CHORES)
          .update(
              "insert into log_reader (name, place) select ?, ? from fleet"
                  + " where not exists (select 1 from log_reader where name = ?)",
              name,
              start.toString(),
              name)
          .run();
    } catch (DuplicateKeyException e) {
      // Another instance starts at the same moment.
    }
  }

  /** Takes the turn, and gives the place. Empty if another instance has the turn. */
  public Optional<LogPlace> take(long timeline) {
    return database.transaction(
        Pool.CHORES,
        timeline,
        transaction -> {
          JdbcClient sql = transaction.sql();
          return sql.sql(TAKE).params(self, name, self).update() == 0
              ? Optional.empty()
              : sql.sql("select place from log_reader where name = ?")
                  .param(name)
                  .query(String.class)
                  .optional()
                  .map(LogPlace::parse);
        });
  }

  /** Stores the place and prolongs the turn. Throws {@link Lost} if another has taken it since. */
  public void save(long timeline, LogPlace place) {
    save(timeline, place, trip -> {});
  }

  /**
   * With more statements, which commit with the place or not at all. It is a transaction and no
   * single trip, so that a place from a lost timeline is never stored on the next one.
   */
  public void save(long timeline, LogPlace place, Consumer<RoundTrip> alongside) {
    database.transaction(
        Pool.CHORES,
        timeline,
        transaction -> {
          int saved =
              transaction
                  .sql()
                  .sql(PROLONG + ", place = ? where name = ? and holder = ?")
                  .params(place.toString(), name, self)
                  .update();
          if (saved == 0) {
            throw new Lost();
          }
          RoundTrip trip = transaction.trip();
          alongside.accept(trip);
          trip.run();
          return saved;
        });
  }

  /** Lets another instance take the turn at once. */
  public void release() {
    database
        .trip(Pool.CHORES)
        .update("update log_reader set held_until = null where name = ? and holder = ?", name, self)
        .run();
  }
}
