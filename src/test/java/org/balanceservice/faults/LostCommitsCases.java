package org.balanceservice.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.faults.Patience.eventually;

import java.util.List;
import java.util.function.Supplier;
import org.balanceservice.testing.Answer;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.Instance;
import org.junit.jupiter.api.Test;

/**
 * Commits are lost under instances that have them cached. The accounts are quiet, so no later write
 * happens to push a lost value out.
 */
class LostCommitsCases {
  private final Testbed bed = Testbed.shared();
  private final List<Api> apis = bed.fleet.instances().stream().map(Instance::api).toList();
  private final Api writer = apis.get(0);
  private final String debited = Fleet.newId();
  private final String untouched = Fleet.newId();
  private final String created = Fleet.newId();
  private final String deleted = Fleet.newId();

  @Test
  void nothingLostIsServedAfterAFailover() {
    lose(bed::prepareFailover);
  }

  @Test
  void nothingLostIsServedAfterARestore() {
    lose(bed::prepareRestore);
  }

  private void lose(Supplier<Runnable> preparation) {
    answered(() -> writer.put(debited, "100.00"));
    answered(() -> writer.put(untouched, "100.00"));
    answered(() -> writer.put(deleted, "0.00"));
    Runnable loss = preparation.get();
    String lostTag =
        answered(() -> writer.adjust(debited, "800.00", "credit")).expect(200).header("ETag");
    answered(() -> writer.put(untouched, "900.00"));
    answered(() -> writer.put(created, "900.00"));
    answered(() -> writer.with("Idempotency-Key", "deletion").delete(deleted)).expect(204);
    requireEverywhere(debited, "900.00");
    requireEverywhere(untouched, "900.00");
    requireEverywhere(created, "900.00");
    requireEverywhere(deleted, null);

    loss.run();

    // It takes the version that the lost credit had. From this answer on, nothing lost may show.
    Answer debit = answered(() -> writer.adjust(debited, "-30.00", "debit")).expect(200);
    assertThat(debit.version()).isEqualTo(2);
    requireEverywhere(debited, "70.00");
    for (Api api : apis) {
      answered(() -> api.with("If-None-Match", lostTag).get(debited)).expect(200);
      answered(() -> api.with("If-None-Match", debit.header("ETag")).get(debited)).expect(304);
      answered(() -> api.with("If-Match", lostTag).get(debited)).expect(412);
      answered(() -> api.with("If-Match", lostTag).put(debited, "1.00")).expect(412);
    }
    requireEverywhere(untouched, "100.00");
    requireEverywhere(created, null);
    requireEverywhere(deleted, "0.00");

    answered(() -> apis.get(1).adjust(debited, "800.00", "credit")).expect(200);
    requireEverywhere(debited, "870.00");
  }

  /** Twice on each instance, so that the second answer is from a cache. Null is for a 404. */
  private void requireEverywhere(String id, String balance) {
    for (int read = 0; read < 2 * apis.size(); read++) {
      Api api = apis.get(read % apis.size());
      Answer answer = answered(() -> api.get(id));
      assertThat(answer.status() == 404 ? null : answer.expect(200).balance()).isEqualTo(balance);
    }
  }

  private static Answer answered(Supplier<Answer> request) {
    return eventually("it is answered").until(request::get, answer -> answer.status() != 503);
  }
}
