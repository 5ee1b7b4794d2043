package org.balanceservice.ledger.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReplaysTest {
  private static final AccountId ID = new AccountId("42");
  private static final Preconditions NONE = Preconditions.NONE;

  @Test
  void requestsThatDifferHaveDifferentFingerprints() {
    Versions one = Versions.ANY.only(1);
    assertThat(
            List.of(
                adjust("10", null, NONE),
                new Command.SetBalance(ID, BigDecimal.TEN, null, null, null, NONE, Memo.NONE),
                new Command.Patch(ID, BigDecimal.TEN, null, NONE, Memo.NONE),
                new Command.Patch(ID, BigDecimal.TEN, true, NONE, Memo.NONE),
                new Command.Patch(ID, null, true, NONE, Memo.NONE),
                new Command.Open(ID, null, NONE, Memo.NONE, Metadata.NONE),
                new Command.Delete(ID, NONE, Memo.NONE),
                adjust("1", null, NONE),
                adjust("-10", null, NONE),
                adjust("10", "", NONE),
                adjust("10", "r", NONE),
                adjust("10", null, new Preconditions(one, null)),
                adjust("10", null, new Preconditions(null, one)),
                adjust("10", null, new Preconditions(Versions.ANY, null))))
        .extracting(ReplaysTest::fingerprint)
        .doesNotHaveDuplicates();
  }

  /** Fingerprints are stored, so a new recipe would refuse the retries that span an upgrade. */
  @Test
  void theFingerprintsRecipeIsFixed() {
    Preconditions conditions = new Preconditions(Versions.ANY.only(3), null);
    assertThat(fingerprint(adjust("-5.00", "r", conditions))).isEqualTo("cc788eb9bbdebdc3");
  }

  private static String fingerprint(Command command) {
    return command.identity(new MemoryBooks()).fingerprint();
  }

  private static Command.OnAccount adjust(
      String amount, String reference, Preconditions conditions) {
    return new Command.Adjust(
        ID, new BigDecimal(amount), null, conditions, new Memo(reference, null));
  }
}
