package org.balanceservice.ledger.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimesTest {
  private final Times times = new Times();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2027-01-01T05:00:00Z",
        "2027-01-01t05:00z",
        "2027-01-01T00:00:00-0500",
        "2027-01-01T10:30:00+05:30",
        "2027-01-01 05:00:00.000000+00",
        "2027-01-01 06:00:00 +0100",
        "2027-01-01 06:00:00.0000000 +01:00",
        "2027-01-01 06:00:00 +0100 CET",
        "2027-01-01 05:00:00 UTC",
        "2027-01-01T06:00:00,000000000+01:00",
        "2027-01-01T06:00+01:00[Europe/Berlin]",
        "2027-01-01T05:00Z[UTC]",
        "2027-01-01T05:00Z[Europe/Berlin]",
        "2027-01-01T06:00[Europe/Berlin]",
        "2027-01-01T00:00[Etc/GMT+5]",
        "2027-01-01 00:00:00 America/New_York",
        "20270101T050000Z",
        "Fri, 01 Jan 2027 05:00:00 GMT"
      })
  void readsAUsualSpellingAlsoIfItsPlusWasNotEscaped(String text) {
    assertThat(times.convert(text)).isEqualTo("2027-01-01T05:00:00Z");
    assertThat(times.convert(text.replace('+', ' '))).isEqualTo("2027-01-01T05:00:00Z");
  }

  @ParameterizedTest
  @ValueSource(strings = {"2027-01-01 00:00:00.123456+00", "2027-01-01T01:00:00,123456+0100"})
  void keepsTheFractionOfASecond(String text) {
    assertThat(times.convert(text)).isEqualTo(Instant.parse("2027-01-01T00:00:00.123456Z"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "1798761600",
        "2027-01-01",
        "2027-01-01 08:00",
        "2027-01-01 08:00:00",
        "2027-01-01 08:00:00 ",
        "2027-01-01 08:00:00 CST",
        "2027-01-01 08:00:00 PM",
        "2027-01-01T00:00[Europe/Nowhere]",
        "2027-01-01T00:00+19:00",
        "2027-02-30T00:00:00Z",
        "Tue, 30 Feb 2027 00:00:00 GMT",
        "30 Feb 2027 00:00:00 GMT",
        "01/02/2027 00:00:00Z"
      })
  void refusesWhatNamesNoOneMoment(String text) {
    assertThatThrownBy(() -> times.convert(text)).hasMessageContaining("not a time with a zone");
  }

  @ParameterizedTest
  @ValueSource(strings = {"2027-03-28T02:30[Europe/Berlin]", "2027-10-31 02:30 Europe/Berlin"})
  void asksForTheOffsetOfATimeThatItsZoneSkipsOrRepeats(String text) {
    assertThatThrownBy(() -> times.convert(text)).hasMessageContaining("Give its offset");
  }
}
