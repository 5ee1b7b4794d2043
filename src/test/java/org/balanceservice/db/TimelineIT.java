package org.balanceservice.db;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.platform.Tour.answered;
import static org.balanceservice.platform.Tour.patiently;

import java.util.List;
import java.util.Map;
import org.balanceservice.testing.KafkaBroker;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.Published;
import org.balanceservice.testing.ServiceContext;
import org.balanceservice.testing.Setup;
import org.balanceservice.testing.TcpProxy;
import org.balanceservice.testing.TestDatabase;
import org.junit.jupiter.api.Test;

/** What ends a timeline on PostgreSQL, and what does not. */
class TimelineIT {
  private static final String TIMELINE = "select name, base from current_timeline";

  /** As on Aurora. The files of a server that was shut down cleanly keep such tables too. */
  @Test
  void aFailoverThatKeepsTheUnloggedTablesEndsIt() {
    try (var old = PostgresServer.start();
        var successor = PostgresServer.unstarted();
        var link = TcpProxy.to(old.port())) {
      TestDatabase database = old.newDatabase();
      TestDatabase moved = database.on(successor);
      try (ServiceContext service = Setup.of(database.through(link)).start()) {
        service.api().put("a", "500.00").expect(201);
        patiently().until(() -> service.api().get("a").tier().equals("near"));
        String row =
            "select name, origin, xmin::text, pg_relation_filepath(tableoid) from timeline";
        List<Map<String, Object>> before = database.sql().queryForList(row);

        link.refuse();
        old.switchOverTo(successor);
        // The successor has another balance under the same version, and no line that says so.
        moved
            .sql()
            .execute("set session_replication_role = replica; update account set balance = 7");
        assertThat(moved.sql().queryForList(row)).hasSize(1).isEqualTo(before);
        assertThat(moved.sql().queryForList(TIMELINE)).isEmpty();
        link.redirect(successor.port());
        link.restore();

        answered(() -> service.api().put("b", "1.00"));
        assertThat(answered(() -> service.api().get("a")).balance()).isEqualTo("7.00");
      }
    }
  }

  @Test
  void vacuumFullEndsNeitherItNorTheEraAndLeavesTheFeedNoGap() {
    KafkaBroker kafka = KafkaBroker.shared();
    try (TestDatabase database = PostgresServer.shared().newDatabase();
        ServiceContext service =
            Setup.of(database, kafka)
                .set("balance.namespace", "vacuum")
                .set("balance.feed.enabled", true)
                .start()) {
      service.api().put("a", "1.00").expect(201);
      Map<String, Object> before = database.sql().queryForMap(TIMELINE);

      database.sql().execute("vacuum full");

      assertThat(database.sql().queryForList(TIMELINE)).containsExactly(before);
      assertThat(database.number("select current_era()")).isZero();
      answered(() -> service.api().put("a", "2.00")).expect(200);
      Published.on(kafka, "vacuum").awaitAllOf(database);
    }
  }
}
