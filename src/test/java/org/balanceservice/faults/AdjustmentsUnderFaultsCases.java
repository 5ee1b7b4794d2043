package org.balanceservice.faults;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.faults.Patience.eventually;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.balanceservice.testing.Answer;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.TcpProxy;
import org.balanceservice.testing.Unchecked;
import org.junit.jupiter.api.Test;

class AdjustmentsUnderFaultsCases {
  private static final BigDecimal OPENING = new BigDecimal("100.00");

  private record Adjustment(String account, BigDecimal amount, String key) {}

  private final Testbed bed = Testbed.shared();
  private final Fleet fleet = bed.fleet;
  private final List<String> accounts = Stream.generate(Fleet::newId).limit(3).toList();
  private final Random random = new Random(1);
  private final Queue<Adjustment> acknowledged = new ConcurrentLinkedQueue<>();
  private final AtomicInteger unanswered = new AtomicInteger();
  private final AtomicInteger replayed = new AtomicInteger();
  private final AtomicInteger overdrafts = new AtomicInteger();

  @Test
  void eachBalanceIsItsOpeningPlusItsAcknowledgedAdjustmentsAfterLostAnswersAndAKill() {
    accounts.forEach(id -> fleet.a().api().put(id, OPENING.toString()).expect(201));
    try (var toA = TcpProxy.to(fleet.a().port());
        var toB = TcpProxy.to(fleet.b().port())) {
      List<Api> apis = List.of(Api.at(toA.port()), Api.at(toB.port()));
      var callers = new Repeating(8, caller -> settle(randomAdjustment(), apis, caller));
      try (callers) {
        for (TcpProxy link : List.of(toA, toB, toA, toB)) {
          awaitMoreAcknowledged();
          dropSomeAnswers(link);
        }
        Damage killed = Fault.INSTANCE_KILLED.inject(bed, bed.a());
        try (killed) {
          awaitMoreAcknowledged();
        }
        awaitMoreAcknowledged();
      }
    }
    System.out.printf(
        "adjustments: acknowledged=%d unanswered=%d replayed=%d overdrafts refused=%d%n",
        acknowledged.size(), unanswered.get(), replayed.get(), overdrafts.get());

    assertThat(overdrafts).hasPositiveValue();
    accounts.forEach(this::requireAddsUp);
  }

  /** Debits outweigh credits, so that the balances hover near zero. */
  private Adjustment randomAdjustment() {
    long cents = random.nextBoolean() ? 1 + random.nextInt(2000) : -1 - random.nextInt(4000);
    String account = accounts.get(random.nextInt(accounts.size()));
    return new Adjustment(account, BigDecimal.valueOf(cents, 2), Fleet.newId());
  }

  /** Repeats the request with its key, on one instance after the other, until it is settled. */
  private void settle(Adjustment adjustment, List<Api> apis, int firstTurn) {
    for (int turn = firstTurn; turn < firstTurn + 1000; turn++) {
      bed.awaitBoot();
      if (isSettledBy(apis.get(turn % apis.size()), adjustment)) {
        return;
      }
      unanswered.incrementAndGet();
      Unchecked.sleep(Duration.ofMillis(20));
    }
    throw new AssertionError("Never settled: " + adjustment);
  }

  private boolean isSettledBy(Api api, Adjustment adjustment) {
    Answer answer;
    try {
      answer = api.adjust(adjustment.account(), adjustment.amount().toString(), adjustment.key());
    } catch (IllegalStateException noAnswer) {
      return false;
    }
    if (answer.status() == 200) {
      assertThat(new BigDecimal(answer.balance())).isNotNegative();
      acknowledged.add(adjustment);
      if ("true".equals(answer.header("Idempotent-Replayed"))) {
        replayed.incrementAndGet();
      }
    } else if (answer.status() != 503) {
      assertThat(answer.expect(422).code()).isEqualTo("insufficient_funds");
      overdrafts.incrementAndGet();
    }
    return answer.status() != 503;
  }

  private void awaitMoreAcknowledged() {
    int before = acknowledged.size();
    eventually("adjustments succeed").until(() -> acknowledged.size() > before + 50);
  }

  private void dropSomeAnswers(TcpProxy link) {
    int before = replayed.get();
    link.dropAnswers();
    try {
      eventually("lost answers are replayed").until(() -> replayed.get() > before + 10);
    } finally {
      link.restore();
    }
  }

  private void requireAddsUp(String account) {
    Map<String, BigDecimal> expected =
        acknowledged.stream()
            .filter(adjustment -> adjustment.account().equals(account))
            .collect(toMap(Adjustment::key, Adjustment::amount));
    String balance = expected.values().stream().reduce(OPENING, BigDecimal::add).toString();
    assertThat(fleet.a().api().get(account).balance()).isEqualTo(balance);
    assertThat(fleet.b().api().get(account).balance()).isEqualTo(balance);

    String ofAccount = " from account_history where kind = 'adjust' and account_id = ?";
    var sql = fleet.database().sql();
    assertThat(sql.queryForList("select idempotency_key" + ofAccount, String.class, account))
        .containsExactlyInAnyOrderElementsOf(expected.keySet());
    assertThat(sql.queryForObject("select min(balance)" + ofAccount, BigDecimal.class, account))
        .isNotNegative();
  }
}
