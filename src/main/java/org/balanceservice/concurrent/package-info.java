/** Threads and batching. */
@NullMarked
package org.balanceservice.concurrent;

import org.jspecify.annotations.NullMarked;
