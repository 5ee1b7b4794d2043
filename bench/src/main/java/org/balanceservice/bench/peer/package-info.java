/** The same GET and PUT as a team would write them with each of the usual caches. */
@NullMarked
package org.balanceservice.bench.peer;

import org.jspecify.annotations.NullMarked;
