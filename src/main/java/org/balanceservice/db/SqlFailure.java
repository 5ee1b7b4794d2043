package org.balanceservice.db;

import com.google.common.base.Throwables;
import com.google.common.collect.Iterables;
import jakarta.persistence.PersistenceException;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.springframework.dao.DataAccessException;
import org.springframework.transaction.TransactionException;

/** Why the database failed a call, by the SQLSTATE codes of both PostgreSQL and H2. */
public enum SqlFailure {
  /** A lock timeout, a deadlock or a serialisation failure. */
  LOCKED,
  /** A duplicate key: a race between two creations, unless it happens again. */
  DUPLICATE,
  /** A constraint or a trigger refuses the change. */
  REFUSED,
  /** The statement can't run as things are set up, as when a grant is missing. */
  UNUSABLE,
  /** The server is out of reach, overloaded, read-only or stopping. */
  OUTAGE;

  /** Null if the failure is not the database's. */
  public static @Nullable SqlFailure of(Throwable failure) {
    if (!(failure instanceof DataAccessException
        || failure instanceof TransactionException
        || failure instanceof PersistenceException)) {
      return null;
    }
    SQLException cause = cause(failure);
    // The second is the pool's own, when it has no connection to give.
    return cause == null
            || cause instanceof SQLTransientConnectionException
            || cause.getSQLState() == null
        ? OUTAGE
        : ofState(cause.getSQLState(), isRaised(cause));
  }

  /** Whether it is a duplicate primary key. No repeat gets past an operator's unique constraint. */
  public static boolean isLostRace(Throwable failure) {
    SQLException cause = cause(failure);
    String message = cause == null ? "" : String.valueOf(cause.getMessage());
    // As PostgreSQL and H2 name such an index.
    return cause != null
        && "23505".equals(cause.getSQLState())
        && (message.contains("_pkey") || message.contains("PRIMARY_KEY"));
  }

  static @Nullable SQLException cause(Throwable failure) {
    return Iterables.getFirst(
        Iterables.filter(Throwables.getCausalChain(failure), SQLException.class), null);
  }

  /** Whether it comes from PL/pgSQL's RAISE, which may give any code that it likes. */
  private static boolean isRaised(SQLException cause) {
    return cause instanceof PSQLException postgres
        && postgres.getServerErrorMessage() != null
        && "exec_stmt_raise".equals(postgres.getServerErrorMessage().getRoutine());
  }

  private static SqlFailure ofState(String state, boolean raised) {
    return switch (state) {
      case "55P03", "HYT00", "40P01", "40001", "90131" -> LOCKED;
      case "23505" -> DUPLICATE;
      // A pooler has mixed up prepared statements, and the connection is dropped for it.
      case "42P05" -> OUTAGE;
      default ->
          raised
              ? REFUSED
              : switch (state.substring(0, 2)) {
                case "08", "25", "26", "28", "3D", "40", "53", "55", "57", "58", "90", "HY", "XX" ->
                    OUTAGE;
                case "0A", "22", "3F", "42", "54" -> UNUSABLE;
                default -> REFUSED;
              };
    };
  }
}
