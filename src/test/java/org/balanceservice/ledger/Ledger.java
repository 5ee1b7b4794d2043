package org.balanceservice.ledger;

import static org.balanceservice.web.Client.newId;

import java.util.List;
import javax.sql.DataSource;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.ServiceContext;
import org.balanceservice.testing.Setup;
import org.balanceservice.testing.TestDatabase;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * A deployment with named callers, for a class's tests to share: two instances on PostgreSQL, or
 * one on H2.
 *
 * @param bypass what makes the rest of a script pass the triggers by
 */
record Ledger(List<ServiceContext> instances, JdbcTemplate sql, String bypass)
    implements AutoCloseable {
  private static final String SECRET = newId();

  static Ledger onH2() {
    ServiceContext service = withCallers(Setup.of()).start();
    return new Ledger(List.of(service), new JdbcTemplate(service.bean(DataSource.class)), "");
  }

  static Ledger onPostgres() {
    TestDatabase database = PostgresServer.shared().newDatabase();
    Setup setup = withCallers(Setup.of(database));
    return new Ledger(
        List.of(setup.start(), setup.start()),
        database.sql(),
        "set session_replication_role = replica; ");
  }

  /** The admin {@code ops}, on each instance in turn. */
  Api instance(int n) {
    return instances.get(n % instances.size()).api().withKey(key("ops"));
  }

  /**
   * {@code desk} may write, {@code shop} and {@code till} may adjust, and {@code clerk} may read.
   */
  Api as(String caller) {
    return instances.get(0).api().withKey(key(caller));
  }

  static String key(String caller) {
    return caller + SECRET;
  }

  /** Changes rows as a bad restore or a careless load would. */
  void behindItsBack(String script) {
    sql.execute(bypass + script);
  }

  @Override
  public void close() {
    instances.forEach(ServiceContext::close);
  }

  private static Setup withCallers(Setup setup) {
    return setup
        .set("server.address", "127.0.0.1")
        .set("balance.lease", "3s")
        .set("balance.callers.admin", "ops:ops" + SECRET)
        .set("balance.callers.write", "desk:desk" + SECRET)
        .set("balance.callers.adjust", "shop:shop%1$s,till:till%1$s".formatted(SECRET))
        .set("balance.callers.read", "clerk:clerk" + SECRET);
  }
}
