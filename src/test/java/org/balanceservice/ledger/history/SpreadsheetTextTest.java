package org.balanceservice.ledger.history;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpreadsheetTextTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "=1+1",
        "+a",
        "-a",
        "@a",
        " =a",
        "＝a",
        "'a",
        "007",
        "12345678901234567890",
        "1e5",
        "2027-01-31",
        "$5",
        "TRUE",
        "WAHR",
        "Jan-27",
        "March 2027",
        "SEPT2",
        "27-Jan-2027",
        "Monday, January 4, 2027",
        "4. März 2027",
        "janv.-27",
        "4 de enero de 2027",
        "2027年1月4日",
        "１２３",
        "1:30 PM",
        "1:30pm",
        "9 a",
        "Jan 4, 2027 1:30\u202fPM",
        "2027-01-31T10:00:00",
        "007\n"
      })
  void whatASpreadsheetWouldEvaluateGetsAnApostrophe(String text) {
    assertThat(SpreadsheetText.of(text)).isEqualTo("'" + text);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "order 1001",
        "订单-1",
        "a=b",
        "a;b",
        "t1",
        "e5",
        "a-1",
        "9a",
        "March",
        "March rent 2027",
        "market-1",
        "sun-1",
        "two\nlines",
        "1f0e4c2a-77aa-4b1c-9d0e-123456789abc"
      })
  void otherTextIsLeftAsItIs(String text) {
    assertThat(SpreadsheetText.of(text)).isEqualTo(text);
  }

  @Test
  void aFormulaAfterASemicolonTabOrLineBreakGetsOneToo() {
    assertThat(SpreadsheetText.of("a;=1+1")).isEqualTo("a;'=1+1");
    assertThat(SpreadsheetText.of("a\n=1\t@b")).isEqualTo("a\n'=1\t'@b");
    assertThat(SpreadsheetText.of("1;-1")).isEqualTo("1;'-1");
  }
}
