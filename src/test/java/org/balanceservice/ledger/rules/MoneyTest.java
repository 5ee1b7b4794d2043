package org.balanceservice.ledger.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Random;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MoneyTest {
  @ParameterizedTest
  @CsvSource({"JPY, 0", "CNY, 2", "KWD, 3", "CLF, 4", "MICRO, 6"})
  void anyNumberIsKeptExactlyInEverySpellingOrRefused(String code, int decimals) {
    Random random = new Random(decimals);
    Currency currency = new Currency(code, decimals);
    for (int i = 0; i < 2_000; i++) {
      BigDecimal magnitude =
          new BigDecimal(new BigInteger(random.nextInt(76), random), random.nextInt(-3, 7));
      BigDecimal number = random.nextBoolean() ? magnitude : magnitude.negate();
      boolean whole = number.movePointRight(decimals).remainder(BigDecimal.ONE).signum() == 0;
      boolean small = magnitude.compareTo(BigDecimal.TEN.pow(18)) < 0;
      String[] spellings = {
        number.toString(),
        number.setScale(12).toPlainString(),
        number.unscaledValue() + "e" + -number.scale()
      };
      for (String text : spellings) {
        if (whole && small) {
          assertThat(new Money(Money.parseAmount(text), currency).text())
              .as(text)
              .isEqualTo(number.setScale(decimals).toPlainString());
        } else if (whole || small) {
          assertRefused(
              () -> new Money(Money.parseAmount(text), currency),
              small ? Problem.AMOUNT_TOO_PRECISE : Problem.AMOUNT_TOO_LARGE);
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"0e999999999999", "0.0e-999999999999", "-0"})
  void zeroIsZeroWhateverItsExponent(String text) {
    assertThat(Money.parseAmount(text)).isEqualTo(BigDecimal.ZERO);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", " 1", "1\n", ".5", "5.", "1,5", "1_0", "0x10", "1e", "1d", "Infinity", "١"})
  void textThatIsNotAPlainNumberIsRefused(String text) {
    assertRefused(() -> Money.parseAmount(text), Problem.INVALID_AMOUNT);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "cny", "EUr", "CN", "CNY ", "THIRTEEN_LONG", "人民币"})
  void aCodeThatNoCurrencyCouldHaveIsRefused(String code) {
    assertRefused(() -> new Currency(code, 2), Problem.INVALID_CURRENCY);
  }

  private static void assertRefused(ThrowingCallable attempt, Problem problem) {
    assertThatThrownBy(attempt)
        .isInstanceOfSatisfying(
            Refusal.class, refusal -> assertThat(refusal.problem()).isEqualTo(problem));
  }
}
