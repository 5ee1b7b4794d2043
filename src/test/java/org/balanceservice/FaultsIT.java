package org.balanceservice;

import org.balanceservice.faults.Testbed;
import org.junit.platform.suite.api.AfterSuite;
import org.junit.platform.suite.api.IncludeClassNamePatterns;
import org.junit.platform.suite.api.SelectPackages;
import org.junit.platform.suite.api.Suite;

/**
 * Runs the classes that harm the shared {@link Testbed} in one JVM, so that it is built once. They
 * take the longest, and in this package they start first.
 */
@Suite
@SelectPackages("org.balanceservice.faults")
@IncludeClassNamePatterns(".*Cases")
final class FaultsIT {
  private FaultsIT() {}

  @AfterSuite
  static void closeTheTestbed() {
    Testbed.closeShared();
  }
}
