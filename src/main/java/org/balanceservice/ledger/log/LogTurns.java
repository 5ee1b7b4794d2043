package org.balanceservice.ledger.log;

import java.security.SecureRandom;
import java.util.Optional;
import org.balanceservice.cache.freshness.Snapshot;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.interceptor.TransactionAspectSupport;

/**
 * The table {@code log_reader}: each reader's place, and which instance may move it. Nothing stays
 * open between two calls, so a reader that is slow or fails holds no lock and no snapshot.
 */
@Component
@Transactional
public class LogTurns {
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

  private final JdbcClient sql;
  private final long self = new SecureRandom().nextLong(1, Long.MAX_VALUE);

  LogTurns(JdbcClient sql) {
    this.sql = sql;
  }

  /** Gives a reader that has never run its first place. */
  public void register(String reader, Snapshot start) {
    try {
      sql.sql(
              "insert into log_reader (name, place) select ?, ? from fleet where not exists (select 1 from log_reader where name = ?)")
          .params(reader, start.toString(), reader)
          .update();
    } catch (DuplicateKeyException e) {
      // Another instance starts at the same moment.
      TransactionAspectSupport.currentTransactionStatus().setRollbackOnly();
    }
  }

  /** Takes the turn, and gives the place. Empty if another instance has the turn. */
  public Optional<LogPlace> take(String reader) {
    return sql.sql(TAKE).params(self, reader, self).update() == 0
        ? Optional.empty()
        : sql.sql("select place from log_reader where name = ?")
            .param(reader)
            .query(String.class)
            .optional()
            .map(LogPlace::parse);
  }

  /**
   * Stores the place and prolongs the turn. Throws {@link Lost} if another has taken it since.
   *
   * @param alongside commits with the place or not at all
   */
  public void save(String reader, LogPlace place, Runnable alongside) {
    String update = PROLONG + ", place = ? where name = ? and holder = ?";
    if (sql.sql(update).params(place.toString(), reader, self).update() == 0) {
      throw new Lost();
    }
    alongside.run();
  }

  /** Lets another instance take the turn at once. */
  public void release(String reader) {
    sql.sql("update log_reader set held_until = null where name = ? and holder = ?")
        .params(reader, self)
        .update();
  }
}
