/**
 * A cache-aside read path that never shows an outdated value. It deals in ids, versions and bytes,
 * and reaches the database only through {@link Source}, {@link Catalog} and the freshness
 * protocol's log. Start with {@link ReadPath}.
 */
@NullMarked
package org.balanceservice.cache;

import org.jspecify.annotations.NullMarked;
