/** The validated settings under {@code balance.*}. */
@NullMarked
package org.balanceservice.settings;

import org.jspecify.annotations.NullMarked;
