package org.balanceservice.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.balanceservice.account.Account;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.Problem;
import org.balanceservice.account.Refusal;
import org.junit.jupiter.api.Test;

class SharedLoadsTest {
  private static final Duration LONG = Duration.ofMinutes(1);

  /** A query that the test ends, with the version that it finds for each account. */
  private record Query(long timeline, String ids, CompletableFuture<Long> version) {}

  private final List<Query> queries = new CopyOnWriteArrayList<>();

  @Test
  void loadsThatArriveDuringAQueryShareTheNextAndNeverThatOne() {
    var loads = new SharedLoads(this::query, LONG);
    var first = load(loads, 1, "a");
    var second = load(loads, 1, "a");
    var third = load(loads, 1, "b");

    query(0).version.complete(1L);
    query(1).version.complete(2L);

    assertThat(List.of(first.join(), second.join(), third.join())).containsExactly(1L, 2L, 2L);
    assertThat(queries).extracting(Query::ids).containsExactly("[a]", "[a, b]");
  }

  @Test
  void aQueryThatHangsDelaysNoOther() {
    var loads = new SharedLoads(this::query, Duration.ofMillis(1));
    var stuck = load(loads, 1, "a");
    var next = load(loads, 1, "b");

    query(1).version.complete(2L);

    assertThat(next.join()).isEqualTo(2);
    assertThat(stuck).isNotDone();
    query(0).version.complete(1L);
  }

  @Test
  void loadsOfTwoTimelinesShareNoQuery() {
    var loads = new SharedLoads(this::query, LONG);
    var unused = List.of(load(loads, 1, "a"), load(loads, 1, "b"), load(loads, 2, "c"));

    List.of(0, 1, 2).forEach(n -> query(n).version.complete(1L));

    assertThat(queries)
        .extracting(query -> query.timeline + query.ids)
        .containsExactlyInAnyOrder("1[a]", "1[b]", "2[c]");
  }

  @Test
  void aFailedQueryFailsItsOwnLoadsWithItsRefusal() {
    var loads = new SharedLoads(this::query, LONG);
    var first = load(loads, 1, "a");
    var failing = List.of(load(loads, 1, "b"), load(loads, 1, "c"));
    Refusal refusal = Problem.OVERLOADED.because("Too many.");

    query(0).version.complete(1L);
    query(1).version.completeExceptionally(refusal);

    assertThat(first.join()).isEqualTo(1);
    assertThat(failing)
        .allSatisfy(
            load -> assertThat(load).failsWithin(LONG).withThrowableThat().withCause(refusal));
  }

  /** Returns once the load waits, for its query or for its turn. */
  private static CompletableFuture<Long> load(SharedLoads loads, long timeline, String name) {
    AccountId id = new AccountId(name);
    var version = new CompletableFuture<Long>();
    var thread =
        new Thread(
            () ->
                version.completeAsync(
                    () -> loads.load(timeline, List.of(id)).get(id).account().version(),
                    Runnable::run));
    thread.start();
    await().pollDelay(Duration.ZERO).until(() -> thread.getState().name().endsWith("WAITING"));
    return version;
  }

  private Query query(int number) {
    await().pollDelay(Duration.ZERO).until(() -> queries.size() > number);
    return queries.get(number);
  }

  private Map<AccountId, AccountSource.Stored> query(long timeline, List<AccountId> ids) {
    var query = new Query(timeline, ids.toString(), new CompletableFuture<>());
    queries.add(query);
    long version = query.version.join();
    Map<AccountId, AccountSource.Stored> found = new HashMap<>();
    ids.forEach(id -> found.put(id, new AccountSource.Stored(Account.absent(id, version), 0)));
    return found;
  }
}
