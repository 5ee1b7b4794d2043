package org.balanceservice.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Lists;
import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.balanceservice.manual.Examples.Example;
import org.balanceservice.manual.LossyProxy.Exchange;
import org.balanceservice.manual.LossyProxy.Loss;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.ServiceContext;
import org.balanceservice.testing.Setup;
import org.balanceservice.testing.TestDatabase;
import org.balanceservice.testing.Unchecked;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;
import tools.jackson.databind.JsonNode;

/** The recipe of {@code docs/migrating.md}, for a team with two instances and PostgreSQL. */
class MigratingIT {
  private static final String SHOP_KEY = "the-key-of-the-shop-0123456789abcdef";
  private static final String ADMIN_KEY = "the-key-of-the-operator-0123456789ab";
  private static final BigDecimal OPENING = new BigDecimal("20.00");
  private static final List<String> WALLETS =
      IntStream.range(0, 300).mapToObj("user+%03d@example.com"::formatted).toList();

  private final Page page = Page.of("migrating.md");
  private final AtomicBoolean firstFlag = new AtomicBoolean();
  private final AtomicBoolean secondFlag = new AtomicBoolean();
  private final HikariDataSource pool = new HikariDataSource();
  private Examples examples;
  private TestDatabase oldDatabase;
  private TestDatabase newDatabase;
  private JdbcTemplate old;
  private ServiceContext service;
  private Api admin;
  private LossyProxy proxy;
  private Example first;
  private Example second;

  @BeforeEach
  void start() throws IOException {
    examples = Examples.of(Page.of("java.md"), page);
    newDatabase = PostgresServer.shared().newDatabase();
    service =
        Setup.of(newDatabase)
            .set("balance.callers.write", "shop:" + SHOP_KEY)
            .set("balance.callers.admin", "operator:" + ADMIN_KEY)
            .start();
    admin = service.api().withKey(ADMIN_KEY);
    proxy = new LossyProxy(service.api());

    oldDatabase = PostgresServer.shared().newDatabase();
    pool.setDataSource(oldDatabase.dataSource());
    old = new JdbcTemplate(pool);
    old.execute(
        "create table wallet (id varchar(128) primary key, balance decimal(20, 2) not null)");
    old.batchUpdate(
        "insert into wallet values (?, ?)",
        Lists.transform(WALLETS, id -> new Object[] {id, OPENING}));
    page.blocks("sql").forEach(old::execute);
    first = instance(firstFlag::get);
    second = instance(secondFlag::get);
  }

  @AfterEach
  void stop() {
    proxy.close();
    service.close();
    pool.close();
    oldDatabase.close();
    newDatabase.close();
  }

  @Test
  void endsWithEqualBalancesUnderLiveWritesAndLostAnswers() {
    var answers = new AtomicInteger();
    List<Loss> losses = List.of(Loss.HANG_UP, Loss.HALF_A_BODY, Loss.BAD_GATEWAY);
    proxy.lose(
        () -> answers.incrementAndGet() % 13 == 0 ? losses.get(answers.get() % 3) : Loss.NONE);
    var relaying = new AtomicBoolean(true);
    var relay = CompletableFuture.<Void>completedFuture(null);
    var shoppers = new Shoppers(List.of(first, second), WALLETS);

    try (shoppers) {
      // The backfill opens accounts with unsent changes, which current balances would count twice.
      shoppers.carryOn();
      assertThat(List.<Object>copyOf((List<?>) first.call("behind")))
          .containsAnyElementsOf(WALLETS.subList(0, 100));
      List<String> pieces = export(page.only("-[ce] '(select .*?)'"));
      assertThat(send(pieces.get(0), "").required("created").asInt()).isEqualTo(100);

      // Others are opened by their first use, before their piece.
      relay =
          CompletableFuture.runAsync(() -> relayWhile(relaying), task -> new Thread(task).start());
      await()
          .atMost(Duration.ofMinutes(2))
          .until(() -> newDatabase.number("select count(*) from account") > 100);
      assertThat(pieces.subList(1, 3).stream().map(piece -> send(piece, "")).toList())
          .anyMatch(report -> report.required("skipped").asInt() > 0);
      assertThat(compare()).isEmpty();

      // Cut over, go back and cut over again, one instance at a time.
      for (boolean on : List.of(true, false, true)) {
        for (AtomicBoolean flag : List.of(firstFlag, secondFlag)) {
          flag.set(on);
          shoppers.carryOn();
        }
        assertThat(compare()).isEmpty();
      }
    } finally {
      relaying.set(false);
      relay.join();
    }
    relay();

    assertThat(shoppers.refusals()).isPositive();
    assertThat(proxy.exchanges())
        .anyMatch(
            exchange -> exchange.lostAfterItsCommit() && exchange.path().endsWith("/adjustments"))
        .anyMatch(exchange -> exchange.answer().status() == 422);
    BigDecimal total = BigDecimal.ZERO;
    for (String id : WALLETS) {
      BigDecimal told = OPENING.add(shoppers.moved(id));
      assertBothHold(id, told.toPlainString());
      total = total.add(told);
    }
    assertThat(old.queryForObject("select sum(balance) from wallet", BigDecimal.class))
        .isEqualTo(total);
    assertThat(admin.send("GET", "/admin/totals").json().at("/totals/EUR/balance").asString())
        .isEqualTo(total.toPlainString());
  }

  @Test
  void goingBackKeepsAnUnconfirmedWriteAndComparingFindsOneThatWentAround() {
    String id = WALLETS.get(0);
    BigDecimal debit = new BigDecimal("-15.00");
    export(page.only("-[ce] '(select .*?)'")).forEach(piece -> send(piece, ""));
    firstFlag.set(true);
    proxy.lose(() -> Loss.BAD_GATEWAY);

    assertThatThrownBy(() -> first.call("change", id, "never-repeated", debit))
        .isInstanceOf(examples.type("BalanceClient$Unconfirmed"));
    assertThat(proxy.exchanges()).anyMatch(Exchange::lostAfterItsCommit);

    firstFlag.set(false);
    assertThat(first.call("change", WALLETS.get(1), "during-the-outage", debit)).isEqualTo(true);
    proxy.lose(() -> Loss.NONE);
    assertThat(first.call("change", id, "would-overdraw", debit)).isEqualTo(false);
    assertBothHold(id, "5.00");

    old.update("update wallet set balance = 21 where id = ?", WALLETS.get(2));
    assertThat(compare()).containsExactly(WALLETS.get(2));
    assertBothHold(WALLETS.get(1), "5.00");
  }

  private Example instance(BooleanSupplier flag) {
    return examples.create(
        "Wallets",
        JdbcClient.create(pool),
        new TransactionTemplate(new JdbcTransactionManager(pool)),
        examples.create("BalanceClient", proxy.url(), SHOP_KEY).target(),
        flag);
  }

  private void relayWhile(AtomicBoolean running) {
    while (running.get()) {
      relay();
      Unchecked.sleep(Duration.ofMillis(100));
    }
  }

  private void relay() {
    ((List<?>) second.call("behind")).forEach(id -> second.call("relay", id));
  }

  /** The wallets that still differ under their locks. */
  private List<String> compare() {
    List<String> differing = new ArrayList<>();
    for (String piece : export(page.only("Export `(select .*?)`"))) {
      JsonNode report = send(piece, page.only("`(&dryRun.*?)`"));
      assertThat(report.required("created").asInt()).isZero();
      assertThat(report.required("differences"))
          .hasSize(report.required("differenceCount").asInt());
      differing.addAll(report.findValuesAsString("accountId"));
    }
    differing.removeIf(id -> Boolean.TRUE.equals(first.call("agrees", id)));
    return differing;
  }

  /** Three pieces, in the order of ids. */
  private List<String> export(String query) {
    List<String> rows = old.query(query, (row, n) -> row.getString(1) + "," + row.getString(2));
    return Lists.partition(rows.stream().sorted().toList(), 100).stream()
        .map(piece -> page.only("echo (\\S+);") + "\n" + String.join("\n", piece))
        .toList();
  }

  private JsonNode send(String piece, String more) {
    String path = page.only("'localhost:8080(/admin/import.*?)'") + more;
    return admin.send("POST", path, "text/csv", BodyPublishers.ofString(piece)).expect(200).json();
  }

  private void assertBothHold(String id, String balance) {
    assertThat(old.queryForObject("select balance from wallet where id = ?", String.class, id))
        .as("the wallet " + id)
        .isEqualTo(balance);
    assertThat(admin.get(id).balance()).as("the account " + id).isEqualTo(balance);
  }
}
