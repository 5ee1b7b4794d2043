package org.balanceservice.cache.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.cache.redis.Samples.HISTORY;
import static org.balanceservice.cache.redis.Samples.id;

import java.math.BigDecimal;
import java.util.Currency;
import java.util.List;
import java.util.Random;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.Balance;
import org.balanceservice.account.Money;
import org.balanceservice.cache.Cached;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ValueFormatTest {
  private static final AccountId ID = id("42");

  @Test
  void everyValueComesBackAsItWasWritten() {
    var random = new Random(1);
    var currencies = List.of("CNY", "JPY", "KWD", "CLF");
    for (int i = 0; i < 2000; i++) {
      var currency = Currency.getInstance(currencies.get(i % 4));
      var amount =
          BigDecimal.valueOf(
              random.nextLong(1_000_000_000_000_000_000L) >> random.nextInt(64),
              currency.getDefaultFractionDigits());
      var balance =
          i % 5 == 0
              ? Balance.absent(ID, random.nextInt(3))
              : new Balance(ID, random.nextLong(1, Long.MAX_VALUE), new Money(amount, currency));
      var value = new Cached(balance, HISTORY, random.nextLong(), random.nextLong());

      var read = ValueFormat.decode(HISTORY, ID, ValueFormat.encode(value));

      assertThat(read.balance()).isEqualTo(balance);
      assertThat(read.ticket()).isEqualTo(value.ticket());
      assertThat(read.expiresAt()).isEqualTo(value.expiresAt());
    }
  }

  @Test
  void theLongestValueIsRead() {
    var money = new Money(new BigDecimal("999999999999999999.9999"), Currency.getInstance("CLF"));
    var balance = new Balance(ID, Long.MAX_VALUE, money);
    var text = ValueFormat.encode(new Cached(balance, HISTORY, Long.MAX_VALUE, Long.MAX_VALUE));

    assertThat(ValueFormat.decode(HISTORY, ID, text).balance()).isEqualTo(balance);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "garbage",
        "1 2",
        "1 2 x",
        "-1 2 3",
        "1 2 3 4.00",
        "0 2 3 4.00 CNY",
        "1 2 3 -4.00 CNY",
        "1 2 3 4.001 CNY",
        "1 2 3 1e999999999 CNY",
        "1 2 3 1000000000000000000 CNY",
        "1 2 3 4..0 CNY",
        "1 2 3  CNY",
        "1 2 3 4.00 XAU",
        "1 2 3 4.00 CNY more",
        "99999999999999999999 2 3"
      })
  void damagedTextIsAMiss(String text) {
    assertThat(ValueFormat.decode(HISTORY, ID, text)).isNull();
  }
}
