/** History as a log, for readers that keep their place in it: the sweeper and the feed. */
@NullMarked
package org.balanceservice.ledger.log;

import org.jspecify.annotations.NullMarked;
