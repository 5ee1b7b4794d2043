package org.balanceservice.ledger.commit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class CommitDelayTest {
  private int queued;
  private final CommitDelay delay = new CommitDelay(() -> queued);

  @Test
  void aCallerWhoWritesAloneIsNotDelayed() {
    assertThat(delay.after(1)).isDone();
  }

  @Test
  void callersWhoOverlapAreWaitedFor() {
    queued = 1;
    CompletableFuture<Void> gathered = delay.after(3);

    arrive();
    assertThat(gathered).isNotDone();
    arrive();
    assertThat(gathered).isDone();
  }

  @Test
  void aLongQueueIsNotDelayed() {
    queued = GroupSizes.NEVER_SPLIT;

    assertThat(delay.after(500)).isDone();
  }

  private void arrive() {
    queued++;
    delay.check();
  }
}
