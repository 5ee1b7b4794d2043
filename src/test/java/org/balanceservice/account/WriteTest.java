package org.balanceservice.account;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.Currency;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.balanceservice.account.Write.Conditions;
import org.balanceservice.account.Write.Operation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WriteTest {
  private static final AccountId ID = new AccountId("42");
  private static final Currency CNY = Currency.getInstance("CNY");
  private static final Currency JPY = Currency.getInstance("JPY");
  private static final List<String> AMOUNTS =
      List.of("0", "0", "1", "-1", "0.01", "-0.01", "25", "-25", "999999999999999999");

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void afterAnyWritesTheAmountsMovedAddUpToTheBalance(long seed) {
    Random random = new Random(seed);
    Balance current = Balance.absent(ID, 0);
    BigDecimal moved = BigDecimal.ZERO;
    Set<Kind> kinds = EnumSet.noneOf(Kind.class);
    Set<Problem> problems = EnumSet.noneOf(Problem.class);
    for (int i = 0; i < 10_000; i++) {
      Write.Step step;
      try {
        step = anyWrite(random, current.version()).applyTo(current, CNY);
      } catch (Refusal refusal) {
        problems.add(refusal.problem());
        continue;
      }
      Balance after = step.after();
      moved = moved.add(step.moved().amount());
      assertThat(moved)
          .isNotNegative()
          .isEqualByComparingTo(after.exists() ? after.money().amount() : BigDecimal.ZERO);
      assertThat(after.version()).isEqualTo(current.version() + 1);
      assertThat(step.kind() == Kind.CREATE).isEqualTo(!current.exists());
      if (current.exists() && after.exists()) {
        assertThat(after.money().currency()).isEqualTo(current.money().currency());
      }
      kinds.add(step.kind());
      current = after;
    }
    assertThat(kinds).containsExactly(Kind.CREATE, Kind.SET, Kind.ADJUST, Kind.DELETE);
    assertThat(problems)
        .containsExactlyInAnyOrder(
            Problem.ACCOUNT_NOT_FOUND,
            Problem.PRECONDITION_FAILED,
            Problem.AMOUNT_TOO_PRECISE,
            Problem.AMOUNT_TOO_LARGE,
            Problem.NEGATIVE_BALANCE,
            Problem.ZERO_AMOUNT,
            Problem.INSUFFICIENT_FUNDS,
            Problem.CURRENCY_MISMATCH,
            Problem.BALANCE_NOT_ZERO);
  }

  @Test
  void requestsThatDifferHaveDifferentFingerprints() {
    Versions one = Versions.ANY.only(1);
    assertThat(
            List.of(
                write(Operation.ADJUST, "10", null, Conditions.NONE),
                write(Operation.SET, "10", null, Conditions.NONE),
                write(Operation.ADJUST, "1", null, Conditions.NONE),
                write(Operation.ADJUST, "-10", null, Conditions.NONE),
                write(Operation.ADJUST, "10", "", Conditions.NONE),
                write(Operation.ADJUST, "10", "r", Conditions.NONE),
                write(Operation.ADJUST, "10", null, new Conditions(one, null, null)),
                write(Operation.ADJUST, "10", null, new Conditions(null, one, null)),
                write(Operation.ADJUST, "10", null, new Conditions(Versions.ANY, null, null))))
        .extracting(Write::fingerprint)
        .doesNotHaveDuplicates();
  }

  /** Fingerprints are stored, so a new recipe would refuse the retries that span an upgrade. */
  @Test
  void theFingerprintsRecipeIsFixed() {
    Conditions conditions = new Conditions(Versions.ANY.only(3), null, "k");
    assertThat(write(Operation.ADJUST, "-5.00", "r", conditions).fingerprint())
        .isEqualTo("cc788eb9bbdebdc3fa1a0b44821950f698fa94e3f820a941d9463ee816d3e0d5");
  }

  private static Write write(
      Operation operation, String amount, String reference, Conditions conditions) {
    return new Write(ID, operation, new BigDecimal(amount), null, reference, conditions);
  }

  private static Write anyWrite(Random random, long version) {
    Operation operation = List.of(Operation.values()).get(random.nextInt(3));
    String amount =
        operation == Operation.DELETE ? "0" : AMOUNTS.get(random.nextInt(AMOUNTS.size()));
    Versions ifMatch =
        random.nextInt(4) == 0 ? Versions.ANY.only(version - random.nextInt(2)) : null;
    return new Write(
        ID,
        operation,
        Money.parseAmount(amount),
        random.nextInt(4) == 0 ? JPY : null,
        null,
        new Conditions(ifMatch, null, null));
  }
}
