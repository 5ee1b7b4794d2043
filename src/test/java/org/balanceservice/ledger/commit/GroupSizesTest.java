package org.balanceservice.ledger.commit;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Command;
import org.balanceservice.ledger.rules.LegRequest;
import org.balanceservice.ledger.rules.Memo;
import org.balanceservice.ledger.rules.Metadata;
import org.balanceservice.ledger.rules.Preconditions;
import org.balanceservice.ledger.rules.Sequence;
import org.junit.jupiter.api.Test;

class GroupSizesTest {
  private static final Command SINGLE =
      new Command.Delete(new AccountId("a"), Preconditions.NONE, Memo.NONE);

  private final GroupSizes sizes = new GroupSizes();

  @Test
  void aFewCommandsAllGoAtOnce() {
    assertThat(next(1, SINGLE)).isEqualTo(1);
    assertThat(next(16, SINGLE)).isEqualTo(16);
  }

  @Test
  void callersWhoSendAgainOnceAnsweredEndUpInTwoEqualGroups() {
    int inFlight = next(1, SINGLE);
    for (int group = 0; group < 3; group++) {
      inFlight = next(100 - inFlight, SINGLE);
      assertThat(inFlight).isEqualTo(50);
    }
  }

  @Test
  void aGroupIsBoundedByItsCommandsAndByItsLegs() {
    List<LegRequest> legs =
        IntStream.range(0, 100)
            .mapToObj(
                n ->
                    new LegRequest(
                        new AccountId("a" + n), null, new AccountId("b" + n), BigDecimal.ONE))
            .toList();

    assertThat(next(2000, SINGLE)).isEqualTo(500);
    assertThat(next(2000, new Command.Transfer("t", legs, null, Memo.NONE, Metadata.NONE)))
        .isEqualTo(20);
  }

  @Test
  void singleCommandsDoNotShareAGroupWithALargeSliceBehindThem() {
    Sequence slice = new Sequence(Collections.nCopies(500, SINGLE), false);

    assertThat(sizes.next(List.of(SINGLE, SINGLE, slice, SINGLE))).isEqualTo(2);
    assertThat(sizes.next(Collections.nCopies(9, slice))).isEqualTo(4);
  }

  private int next(int waiting, Command command) {
    return sizes.next(Collections.nCopies(waiting, command));
  }
}
