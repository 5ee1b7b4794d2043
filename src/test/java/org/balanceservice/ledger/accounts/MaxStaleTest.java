package org.balanceservice.ledger.accounts;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

class MaxStaleTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "max-stale=30 | 30",
        "max-stale=0 | 0",
        "no-store , MAX-STALE=\"7\" | 7",
        "max-stale | 9223372036854775807",
        "max-stale=99999999999999999999 | 9223372036854775807"
      })
  void maxStaleIsReadAsHttpDefinesIt(String header, long seconds) {
    assertThat(MaxStale.seconds(header)).hasValue(seconds);
  }

  @ParameterizedTest
  @NullSource
  @ValueSource(
      strings = {"", "max-age=30", "max-stale=", "max-stale=-1", "max-stale=1.5", "x-max-stale=1"})
  void aDirectiveThatCannotBeReadWaivesNoFreshness(String header) {
    assertThat(MaxStale.seconds(header)).isEmpty();
  }
}
