package org.balanceservice.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Maps;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.balanceservice.cache.Tier;
import org.balanceservice.ledger.rules.Account;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Currency;
import org.balanceservice.ledger.rules.Funds;
import org.balanceservice.simulation.Checker.Start;
import org.junit.jupiter.api.Test;

/** Both accounts are created at time 0, and a transfer follows at once. */
class CheckerTest {
  private static final Duration LEASE = Duration.ofSeconds(1);
  private static final Account A1 = account("a", 1, 100);
  private static final Account B1 = account("b", 1, 100);
  private static final Account A2 = account("a", 2, 70);
  private static final Account B2 = account("b", 2, 130);

  private final Checker checker = new Checker();
  private final int created = commit(A1, B1);
  private final int transferred = commit(A2, B2);

  @Test
  void aCommitThatNobodyHasShownNeedNotShow() {
    read(checker.start(0), A1, B1);

    assertThat(checker.start(0).shown()).isEqualTo(created);
  }

  @Test
  void readsThatOverlapMayEndInAnyOrder() {
    Start early = checker.start(0);
    read(checker.start(0), A2);

    read(early, A1);

    assertThat(checker.start(0).shown()).isEqualTo(transferred);
    assertThat(checker.shownSince(early)).containsExactly(A1.id(), B1.id());
  }

  @Test
  void aReadMayNotGoBackBehindAReadOfAnotherAccount() {
    read(checker.start(0), A2);

    assertFinds("Went back", () -> read(checker.start(0), B1));
  }

  @Test
  void aReadMayNotGoBackBehindAnAcknowledgement() {
    checker.check(checker.start(0), transferred, LEASE);

    assertFinds("Went back", () -> read(checker.start(0), A1));
  }

  @Test
  void aQueryMayNotGoBackBehindARead() {
    read(checker.start(0), A2);

    assertFinds("Went back", () -> checker.check(checker.start(0), created, LEASE));
  }

  @Test
  void aValueThatFitsSeveralStatesCountsAsTheOldest() {
    commit(A2, account("b", 3, 0));
    read(checker.start(0), A2);

    assertThat(checker.start(0).shown()).isEqualTo(transferred);
  }

  @Test
  void aBatchMayNotShowHalfATransfer() {
    assertFinds("Torn batch", () -> read(checker.start(0), A1, B2));
  }

  @Test
  void aValueMustHaveExisted() {
    assertFinds("Invented value", () -> read(checker.start(0), account("a", 2, 71)));
  }

  @Test
  void aCommitThatNobodyHasShownMustShowAfterALease() {
    read(checker.start(LEASE.toNanos()), A1);

    assertFinds("Outdated", () -> read(checker.start(LEASE.toNanos() + 1), A1));
  }

  @Test
  void theGateMayDenyOnlyWhatIsAbsent() {
    List<Shown> denial =
        List.of(reading(Account.absent(A1.id(), 0), Tier.BLOOM, OptionalLong.empty()));
    read(checker.start(0), B1);
    assertFinds("Went back", () -> checker.check(checker.start(0), denial, LEASE));

    int deleted = commit(Account.absent(A1.id(), 3), B2);
    checker.check(checker.start(0), denial, LEASE);

    assertThat(checker.start(0).shown()).isEqualTo(deleted);
  }

  @Test
  void aLostCommitMayNotShowOnceTheNewServerHasAnswered() {
    read(checker.start(0), A2);
    commit(A1, B1);
    read(checker.start(0), B2);
    read(checker.start(0), A1);

    assertFinds("Went back", () -> read(checker.start(0), B2));
  }

  @Test
  void maxStaleWaivesTheOrderButNotTheAge() {
    read(checker.start(0), A2);
    List<Shown> stale = List.of(reading(A1, Tier.NEAR, OptionalLong.of(2)));
    checker.check(checker.start(2 * LEASE.toNanos()), stale, LEASE);

    assertFinds(
        "Understated age", () -> checker.check(checker.start(3 * LEASE.toNanos()), stale, LEASE));
  }

  static Account account(String id, long version, int balance) {
    Funds funds = Funds.of(new Currency("CNY", 2), BigDecimal.valueOf(balance));
    return new Account(new AccountId(id), version, funds);
  }

  static void assertFinds(String violation, ThrowingCallable answer) {
    assertThatThrownBy(answer).isInstanceOf(AssertionError.class).hasMessageStartingWith(violation);
  }

  private int commit(Account... accounts) {
    return checker.commit(0, Maps.uniqueIndex(List.of(accounts), Account::id));
  }

  private void read(Start start, Account... accounts) {
    List<Shown> readings =
        List.of(accounts).stream()
            .map(each -> reading(each, Tier.NEAR, OptionalLong.empty()))
            .toList();
    checker.check(start, readings, LEASE);
  }

  private static Shown reading(Account account, Tier tier, OptionalLong age) {
    return new Shown(account, tier, age);
  }
}
