package org.balanceservice.checker;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The checker of the feed finds each fault that would mislead one of the manual's consumers. */
class FeedTest {
  private static final String RECORD =
      """
      {"accountId":"%s","version":%d,"kind":"%s","amount":"%s","balance":"%s","held":"0.00",
       "time":"%s","exists":%s}""";

  private final Script script = new Script();
  private final String first = put("a", 100, "1.00");
  private final String second = put("a", 300, "2.00");

  private String put(String account, long cents, String amount) {
    script.put(account, cents);
    Line line = script.database.get(script.database.size() - 1);
    return RECORD.formatted(
        account, line.version(), "set", amount, Bodies.amount(cents), line.time(), null);
  }

  private String lost(String account) {
    String record = put(account, 50_000, "497.00");
    script.failOver(1);
    return record;
  }

  private static String correction(String account, long version, String balance) {
    return RECORD.formatted(
        account, version, "correction", "0", balance, Instant.EPOCH, version > 0);
  }

  private List<String> faults(String... records) {
    return new Feed(script.servers()).faults(List.of(records));
  }

  private static void assertOnly(String fault, List<String> faults) {
    assertThat(faults).singleElement().asString().startsWith(fault);
  }

  @Test
  void repeatsAndCorrectedLossesAreAllowed() {
    String lost = lost("a");
    String back = correction("a", 2, "3.00");
    String third = put("a", 700, "4.00");

    assertThat(faults(first, second, first, second, lost, back, back, second, third)).isEmpty();
  }

  @Test
  void versionsMustComeInOrder() {
    String third = put("a", 700, "4.00");

    assertOnly("a line was dropped", faults(first, third, second, third));
  }

  @Test
  void everyLineMustCome() {
    assertThat(faults(first)).anyMatch(fault -> fault.startsWith("a line has not come"));
  }

  @Test
  void aRepeatMustNotBeTheLastRecord() {
    assertOnly("the last record", faults(first, second, first));
  }

  @Test
  void aLostLineMustNotHideTheOneThatTookItsVersion() {
    String lost = lost("a");

    assertOnly("a lost line was kept", faults(first, second, lost, put("a", 700, "4.00")));
  }

  @Test
  void aLossNeedsItsCorrectionAlsoIfNothingMoreIsWritten() {
    String lost = lost("a");

    assertThat(faults(first, second, lost)).hasSize(2);
    assertThat(faults(first, second, lost, correction("a", 2, "3.00"))).isEmpty();
  }

  @Test
  void aLostCreationNeedsItsCorrection() {
    String lost = lost("b");

    assertThat(faults(first, second, lost)).hasSize(2);
    assertThat(faults(first, second, lost, correction("b", 0, "0"))).isEmpty();
  }

  @Test
  void aCorrectionMustHoldTheAccountsState() {
    assertOnly("the last record", faults(first, second, lost("a"), correction("a", 2, "9.00")));
  }

  @Test
  void aCorrectionMustUndoOnlyWhatWasLost() {
    assertOnly(
        "a correction undid", faults(first, second, lost("a"), correction("a", 1, "1.00"), second));
  }

  @Test
  void aChangeMustNotBeInvented() {
    assertOnly("no server held", faults(first, first.replace("1.00", "2.00"), second));
  }

  @Test
  void theAmountsMustRebuildTheBalance() {
    assertOnly("the amounts don't add up", faults(first, second.replace("2.00", "2.01")));
  }
}
