package org.balanceservice.ledger.accounts;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.balanceservice.cache.ReadPath;
import org.balanceservice.cache.Reading;
import org.balanceservice.cache.Tier;
import org.balanceservice.ledger.commit.WriteQueue;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Command;
import org.balanceservice.ledger.rules.Memo;
import org.balanceservice.ledger.rules.Metadata;
import org.balanceservice.ledger.rules.Preconditions;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.ServiceContext;
import org.balanceservice.testing.Setup;
import org.balanceservice.testing.TestDatabase;
import org.balanceservice.testing.Unchecked;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The Bloom gate keeps filtering as the table grows and shrinks, and never hides an account. */
class GateIT {
  private static final int MADE_UP = 1_000_000;
  private static final int AT_FIRST = 120_000;

  private final TestDatabase database = PostgresServer.shared().newDatabase();
  private ServiceContext service;
  private Api api;

  @BeforeEach
  void start() {
    service = Setup.of(database).set("balance.lease", Pair.LEASE).start();
    service.awaitHealthy();
    api = service.api();
  }

  @AfterEach
  void stop() {
    service.close();
    database.close();
  }

  @Test
  void atMostOnePercentOfMadeUpIdsPassAlsoAfterTenfoldGrowth() {
    grow(1, AT_FIRST);
    awaitGateOf(AT_FIRST);
    assertThat(shareThatPasses("before")).isLessThanOrEqualTo(0.01);

    grow(AT_FIRST + 1, 10 * AT_FIRST);
    awaitGateOf(10 * AT_FIRST);

    assertThat(api.count("/gate/capacity")).isGreaterThan(10 * AT_FIRST);
    assertThat(shareThatPasses("after")).isLessThanOrEqualTo(0.01);
  }

  @Test
  void gateForgetsDeletedAccountsAndKeepsTheOthers() {
    writeAll(
        id -> new Command.Open(id, null, Preconditions.NONE, Memo.NONE, Metadata.NONE),
        ids("id-", 0, 3000));
    writeAll(id -> new Command.Delete(id, Preconditions.NONE, Memo.NONE), ids("id-", 0, 2000));

    Waits.until(
        () -> {
          api.get("id-2500").expect(200);
          return api.count("/gate/ids") < 1100;
        });

    assertThat(read(ids("id-", 0, 2000))).extracting(Reading::tier).containsOnly(Tier.BLOOM);
    assertThat(read(ids("id-", 2000, 3000))).allMatch(reading -> reading.value().exists());
  }

  /** The table is filled behind the service's back, as writing its history would take long. */
  private void grow(int from, int to) {
    database
        .sql()
        .execute(
            """
            begin;
            set local balance.own_write = 'on';
            insert into account select 'id-' || (10000000 + n), 1, 'CNY' from generate_series(%d, %d) n;
            update fleet set flushed_at = log_position();
            commit
            """
                .formatted(from, to));
    Unchecked.sleep(Pair.LEASE);
  }

  /** Meanwhile it reads the scan's last account, and creates accounts behind the scan. */
  private void awaitGateOf(int accounts) {
    Waits.until(
        () -> {
          api.get("id-" + (10_000_000 + accounts)).expect(200);
          String behind = "a-" + System.nanoTime();
          api.put(behind, "1").expect(201);
          api.get(behind).expect(200);
          return api.count("/gate/ids") > 0.95 * accounts;
        });
    List<AccountId> created =
        database
            .sql()
            .query(
                "select id from account where id < 'b'",
                (row, n) -> new AccountId(row.getString(1)));
    assertThat(read(created)).isNotEmpty().allMatch(reading -> reading.value().exists());
  }

  private double shareThatPasses(String prefix) {
    long passed = 0;
    for (int from = 0; from < MADE_UP; from += 1000) {
      passed +=
          read(ids(prefix, from, from + 1000)).stream()
              .filter(reading -> reading.tier() != Tier.BLOOM)
              .count();
    }
    System.out.printf(
        "With %d accounts, %d of %d made-up ids passed the gate (%.4f%%)%n",
        database.number("select count(*) from account"), passed, MADE_UP, 100.0 * passed / MADE_UP);
    return (double) passed / MADE_UP;
  }

  private List<Reading> read(List<AccountId> ids) {
    return service
        .bean(ReadPath.class)
        .read(Lists.transform(ids, AccountId::value), OptionalLong.empty())
        .join();
  }

  private void writeAll(Function<AccountId, Command> command, List<AccountId> ids) {
    WriteQueue queue = service.bean(WriteQueue.class);
    List<CompletableFuture<?>> answers = new ArrayList<>();
    for (AccountId id : ids) {
      answers.add(queue.submit(command.apply(id)));
      if (answers.size() % 500 == 0) {
        answers.forEach(CompletableFuture::join);
      }
    }
  }

  private static List<AccountId> ids(String prefix, int from, int to) {
    return IntStream.range(from, to).mapToObj(i -> new AccountId(prefix + i)).toList();
  }
}
