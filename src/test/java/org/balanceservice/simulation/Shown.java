package org.balanceservice.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.List;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.balanceservice.cache.Cached;
import org.balanceservice.cache.Reading;
import org.balanceservice.cache.Tier;
import org.balanceservice.ledger.rules.Account;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Currency;
import org.balanceservice.ledger.rules.Funds;

/** A reading, with its body decoded as a client would. */
record Shown(Account account, Tier tier, OptionalLong ageSeconds) {
  private static final Pattern BODY =
      Pattern.compile(
          "\\{'accountId':'(.+?)','balance':'(.+?)','currency':'(.+?)','version':(\\d+),'available':'.+?','held':'(.+?)','creditLimit':'(.+?)','frozen':(\\w+)}"
              .replace('\'', '"'));

  static List<Shown> all(List<Reading> readings) {
    return readings.stream()
        .map(reading -> new Shown(decode(reading), reading.tier(), reading.ageSeconds()))
        .toList();
  }

  private static Account decode(Reading reading) {
    Cached value = reading.value();
    if (!value.exists()) {
      return Account.absent(new AccountId(reading.id()), value.version());
    }
    Matcher body = BODY.matcher(new String(value.body(), UTF_8));
    assertThat(body.matches()).isTrue();
    BigDecimal balance = new BigDecimal(body.group(2));
    return new Account(
        new AccountId(body.group(1)),
        Long.parseLong(body.group(4)),
        new Funds(
            new Currency(body.group(3), balance.scale()),
            balance,
            new BigDecimal(body.group(5)),
            new BigDecimal(body.group(6)),
            Boolean.parseBoolean(body.group(7))));
  }
}
