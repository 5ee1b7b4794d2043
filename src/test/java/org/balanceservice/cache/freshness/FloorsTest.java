package org.balanceservice.cache.freshness;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.balanceservice.cache.freshness.Floors.Threshold;
import org.junit.jupiter.api.Test;

class FloorsTest {
  private static final String ID = "42";
  private static final long GENERATION = Duration.ofSeconds(1).toNanos();

  private final Floors floors = new Floors(new Floors.Limits(Duration.ofSeconds(4), 1000), 0, 0);

  @Test
  void aValueMustReachBothTheFloorAndTheHorizon() {
    Threshold bar = new Threshold(3, 10);

    assertThat(bar.admits(3, 10)).isTrue();
    assertThat(bar.admits(2, 99)).isFalse();
    assertThat(bar.admits(99, 9)).isFalse();
  }

  @Test
  void theHighestVersionIsTheFloorInAnyGeneration() {
    floors.raise(new Change(ID, 5));
    floors.raise(new Change(ID, 4));
    beat(1);
    assertThat(floors.threshold(ID).floor()).isEqualTo(5);

    floors.raise(new Change(ID, 6));

    assertThat(floors.threshold(ID).floor()).isEqualTo(6);
  }

  @Test
  void aDroppedGenerationLeavesTheTicketThatSealedItAsTheHorizon() {
    floors.raise(new Change(ID, 5));
    for (int ticket = 1; ticket <= 4; ticket++) {
      beat(ticket);
    }
    assertThat(floors.threshold(ID)).isEqualTo(new Threshold(5, 0));

    beat(5);

    assertThat(floors.threshold(ID)).isEqualTo(new Threshold(0, 1));
  }

  @Test
  void failedBeatsDoNotPileUpGenerations() {
    floors.raise(new Change(ID, 5));
    for (int second = 1; second <= 100; second++) {
      floors.closeIfDue(second * GENERATION);
    }
    for (int ticket = 1; ticket <= 100; ticket++) {
      floors.seal(ticket);
    }

    assertThat(floors.threshold(ID)).isEqualTo(new Threshold(5, 0));
  }

  @Test
  void raisingTheHorizonKeepsTheFloorsAndNeverLowersIt() {
    floors.raise(new Change(ID, 5));

    floors.raiseHorizon(20);
    floors.raiseHorizon(10);

    assertThat(floors.threshold(ID)).isEqualTo(new Threshold(5, 20));
  }

  /** No port lies between the two samples, so this race needs real threads. */
  @Test
  void noReadPairsTheFloorsAfterADropWithTheHorizonBeforeIt() {
    AtomicLong changed = new AtomicLong();
    CompletableFuture<Void> heartbeat =
        CompletableFuture.runAsync(
            () -> {
              for (long ticket = 1; ticket < 1_000_000; ticket++) {
                if (ticket % 5 == 0) {
                  floors.raise(new Change(ID, ticket));
                  changed.set(ticket);
                }
                beat(ticket);
              }
            });

    do {
      long outdated = changed.get() - 1;
      assertThat(floors.threshold(ID).admits(outdated, outdated)).isFalse();
    } while (!heartbeat.isDone());
    heartbeat.join();
  }

  private void beat(long ticket) {
    floors.closeIfDue(ticket * GENERATION);
    floors.seal(ticket);
  }
}
