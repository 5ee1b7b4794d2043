package org.balanceservice.csv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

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
        "999999999999999999.99=999999999999999999.99"
      })
  void readsASpellingWithOneMeaningUnderAnyDelimiter(String cell, String value) {
    assertThat(new Amounts(',').read(cell)).isEqualByComparingTo(value);
    assertThat(new Amounts(';').read(cell)).isEqualByComparingTo(value);
  }

  @ParameterizedTest
  @ValueSource(chars = {',', ';', '\t'})
  void refusesOneCommaBeforeThreeDigits(char delimiter) {
    assertThatThrownBy(() -> new Amounts(delimiter).read("1,234"))
        .hasMessageContainingAll("ambiguous", "write 1234 ", "1,2340");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1.234", "1.000", "999.000"})
  void takesOnePointBeforeThreeDigitsAsDecimalOnlyInACommaFile(String cell) {
    assertThat(new Amounts(',').read(cell)).isEqualByComparingTo(cell);
    assertThatThrownBy(() -> new Amounts(';').read(cell)).hasMessageContaining("ambiguous");
    assertThatThrownBy(() -> new Amounts('\t').read(cell)).hasMessageContaining("ambiguous");
  }

  @Test
  void doubtsSuchAPointWhenTheFileAlsoHasADecimalCommaBeforeOrAfterIt() {
    Amounts commaFirst = new Amounts(',');
    commaFirst.read("12,50");
    assertThatThrownBy(() -> commaFirst.read("1.000")).hasMessageContaining("ambiguous");

    Amounts pointFirst = new Amounts(',');
    pointFirst.read("1.000");
    assertThatThrownBy(() -> pointFirst.read("12,50")).hasMessageContaining("earlier '1.000'");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1.23457E+17", "1,23457E+17", "1e3"})
  void refusesScientificNotation(String cell) {
    assertThatThrownBy(() -> new Amounts(',').read(cell)).hasMessageContaining("scientific");
  }

  @ParameterizedTest
  @ValueSource(strings = {".", "-", "1,23.4", "1.2.3", "12 34", "1,234 567.0", "$5", "5%", "####"})
  void refusesWhatIsNoAmount(String cell) {
    assertThatThrownBy(() -> new Amounts(',').read(cell)).hasMessageContaining("not an amount");
  }
}
