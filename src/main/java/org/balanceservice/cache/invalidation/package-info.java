/** Keeps Redis itself true: the delete after each commit, and its retries. */
@NullMarked
package org.balanceservice.cache.invalidation;

import org.jspecify.annotations.NullMarked;
