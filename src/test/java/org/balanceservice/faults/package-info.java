/**
 * Faults on real service processes and real servers.
 *
 * <p>A {@code Fault} breaks a part of the {@code Testbed} and can heal it. A {@code Trial} runs one
 * under load, has the history checked and prints a line of figures. The {@code Soak} runs them at
 * random for as long as asked.
 *
 * <pre>
 * ./mvnw verify -Psoak -Dsoak.duration=10m -Dsoak.seed=1
 * </pre>
 */
package org.balanceservice.faults;
