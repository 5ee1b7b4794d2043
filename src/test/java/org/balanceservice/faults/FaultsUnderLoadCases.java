package org.balanceservice.faults;

import static org.assertj.core.api.Assertions.assertThat;

import org.balanceservice.checker.Verdict;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FaultsUnderLoadCases {
  @Test
  void everyPromiseHoldsWithNoFault() {
    Testbed bed = Testbed.shared();

    Verdict verdict = Trial.run("no fault", bed, bed.fleet.instances(), () -> () -> {});

    assertThat(verdict.snapshots()).isPositive();
  }

  @ParameterizedTest
  @EnumSource
  void everyPromiseHoldsAndTwoInstancesRecoverUnaided(Fault fault) {
    Trial.run(fault, Testbed.shared());
  }

  /** With three, an instance that is neither the writer nor the victim must keep up too. */
  @ParameterizedTest
  @EnumSource(
      names = {"INSTANCE_CUT_OFF_FROM_REDIS", "INSTANCE_FROZEN", "LAGGING_STANDBY_PROMOTED"})
  void everyPromiseHoldsAndThreeInstancesRecoverUnaided(Fault fault) {
    Trial.run(fault, Testbed.shared(3));
  }
}
