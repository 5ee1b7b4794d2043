package org.balanceservice.ledger.bulk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AmountsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '=',
      quoteCharacter = '"',
      value = {
        "1234=1234",
        "+007.50=7.5",
        ".5=0.5",
        "5.=5",
        "-0.00=0",
        "12,5=12.5",
        "0,234=0.234",
        "0.234=0.234",
        "1234,567=1234.567",
        "1,2340=1.234",
        "1,234.50=1234.5",
        "1.234,50=1234.5",
        "1,234,567=1234567",
        "1.234.567=1234567",
        "1 234=1234",
        "1\u202f234,567=1234.567",
        "1'234.50=1234.5",
        "12,34,567.00=1234567",
        "0E-8=0",
        "1,234E+3=1234",
        "-1.234e-02=-0.01234",
        "999999999999999999.99=999999999999999999.99"
      })
  void readsASpellingWithOneMeaningUnderAnyDelimiter(String cell, String value) {
    assertThat(read(',', cell)).isEqualByComparingTo(value);
    assertThat(read(';', cell)).isEqualByComparingTo(value);
  }

  @ParameterizedTest
  @ValueSource(chars = {',', ';', '\t'})
  void refusesOneCommaBeforeThreeDigits(char delimiter) {
    assertThatThrownBy(() -> read(delimiter, "1,234"))
        .hasMessageContainingAll("ambiguous", "decimalMark=, if those", "means 1234");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1.234", "1.000", "999.000"})
  void takesOnePointBeforeThreeDigitsAsDecimalOnlyInACommaFile(String cell) {
    assertThat(read(',', cell)).isEqualByComparingTo(cell);
    assertThatThrownBy(() -> read(';', cell)).hasMessageContaining("ambiguous");
    assertThatThrownBy(() -> read('\t', cell)).hasMessageContaining("ambiguous");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '=',
      value = {
        "1.000=12,50=1000",
        "1.000=2.000.000=1000",
        "1.000=12.50=1",
        "1.000=0.000=1",
        "1,234=12.50=1234",
        "1,234=12,50=1.234"
      })
  void takesTheDecimalMarkThatAnotherCellShows(String cell, String other, String value) {
    assertThat(read(',', cell, other)).isEqualByComparingTo(value);
    assertThat(read(';', cell, other)).isEqualByComparingTo(value);
  }

  @Test
  void aFileWithBothMarksKeepsItsPlainCellsAndSettlesNoOther() {
    assertThat(read(',', "12,50", "7.25")).isEqualByComparingTo("12.5");
    assertThatThrownBy(() -> read(',', "1.000", "12,50", "7.25")).hasMessageContaining("ambiguous");
  }

  @Test
  void theCallersMarkSettlesEveryCellAndRefusesTheOtherMark() {
    Amounts amounts = new Amounts(',', DecimalMark.COMMA);

    assertThat(amounts.read("25.000")).isEqualByComparingTo("25000");
    assertThat(amounts.read("1,234")).isEqualByComparingTo("1.234");
    assertThatThrownBy(() -> amounts.read("12.50")).hasMessageContaining("decimal mark ','");
    assertThatThrownBy(() -> amounts.read("1.5E+3")).hasMessageContaining("decimal mark ','");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '=',
      value = {"1.23457E+17=0", "1,23457E+17=0", "1e3=0", "1.5E-1=3", "7E-17=18"})
  void refusesScientificNotationThatStopsShortOfTheSmallestUnit(String cell, int decimals) {
    assertThat(Amounts.mayBeRounded(cell)).isTrue();
    assertThatThrownBy(() -> Amounts.checkNoDigitLost(cell, decimals))
        .hasMessageContaining("scientific");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ".",
        "-",
        "1,23.4",
        "1.2.3",
        "12 34",
        "1,234 567.0",
        "$5",
        "5%",
        "1e",
        "1e99999999999",
        "####"
      })
  void refusesWhatIsNoAmount(String cell) {
    assertThatThrownBy(() -> read(',', cell)).hasMessageContaining("not an amount");
  }

  private static BigDecimal read(char delimiter, String cell, String... others) {
    Amounts amounts = new Amounts(delimiter, null);
    amounts.survey(cell);
    for (String other : others) {
      amounts.survey(other);
    }
    return amounts.read(cell);
  }
}
