package org.balanceservice.db;

import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/**
 * The data source of JPA and {@code JdbcClient}. It gives a thread's transactions the pool for
 * reads and the heartbeat's timeline, unless they run within {@link #on}.
 */
public final class PoolRouter extends DelegatingDataSource {
  private record Route(Pool pool, long timeline) {}

  private final Database database;
  private static final ThreadLocal<@Nullable Route> chosen = new ThreadLocal<>();

  PoolRouter(Database database) {
    this.database = database;
  }

  /** Each transaction of the work throws {@code WrongTimeline} if the server is on another. */
  public <T> T on(Pool pool, long timeline, Supplier<T> work) {
    Route outer = chosen.get();
    chosen.set(new Route(pool, timeline));
    try {
      return work.get();
    } finally {
      chosen.set(outer);
    }
  }

  /** For work that has learned nothing from an earlier transaction. */
  public <T> T on(Pool pool, Supplier<T> work) {
    return on(pool, timeline(), work);
  }

  public void run(Pool pool, long timeline, Runnable work) {
    on(
        pool,
        timeline,
        () -> {
          work.run();
          return true;
        });
  }

  /** The one that this thread's transactions must be on. It is 0 while any will do. */
  public long timeline() {
    Route route = chosen.get();
    return route == null ? database.timeline() : route.timeline;
  }

  Pool pool() {
    Route route = chosen.get();
    return route == null ? Pool.LOADS : route.pool;
  }

  @Override
  public DataSource getTargetDataSource() {
    return database.source(pool());
  }
}
