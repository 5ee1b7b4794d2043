/**
 * The benchmark's driver. {@code Benchmark} runs the sections, each of which takes deployments from
 * the {@code Lab}, has the {@code Meter} time trials on them, and gives its verdicts to the {@code
 * Report}.
 */
@NullMarked
package org.balanceservice.bench;

import org.jspecify.annotations.NullMarked;
