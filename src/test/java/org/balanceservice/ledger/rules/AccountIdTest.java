package org.balanceservice.ledger.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class AccountIdTest {
  private static final Pattern RULE =
      Pattern.compile(
          "(?=.*[A-Za-z0-9])(?!-([0-9]+\\.?[0-9]*|\\.[0-9]+)$)[A-Za-z0-9._:@+|=~-]{1,128}");

  @Test
  void everyCharacterIsJudgedByTheRuleInTheFirstPlaceAndLater() {
    for (int c = 0; c <= Character.MAX_VALUE; c++) {
      List.of((char) c + "a", "a" + (char) c).forEach(AccountIdTest::assertFollowsTheRule);
    }
  }

  @Test
  void textOfAnyLengthIsJudgedByTheRule() {
    Random random = new Random(1);
    String alphabet = "azAZ09._:@-+|=~".repeat(20) + "/ ";
    for (int i = 0; i < 10_000; i++) {
      StringBuilder text = new StringBuilder();
      random
          .ints(random.nextInt(i % 2 == 0 ? 5 : 132), 0, alphabet.length())
          .forEach(index -> text.append(alphabet.charAt(index)));
      assertFollowsTheRule(text.toString());
    }
  }

  @Test
  void aRefusalQuotesOnlyTheStartOfALongText() {
    assertThatThrownBy(() -> new AccountId("x".repeat(100_000)))
        .isInstanceOf(Refusal.class)
        .message()
        .hasSizeLessThan(200);
  }

  private static void assertFollowsTheRule(String text) {
    assertThat(AccountId.isValid(text)).as(text).isEqualTo(RULE.matcher(text).matches());
  }
}
