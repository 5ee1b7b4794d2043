/** The tiers in front of the database and the guards around them. */
@NullMarked
package org.balanceservice.cache;

import org.jspecify.annotations.NullMarked;
