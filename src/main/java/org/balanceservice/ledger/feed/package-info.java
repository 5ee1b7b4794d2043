/** Publishes every line of history to Kafka. */
@NullMarked
package org.balanceservice.ledger.feed;

import org.jspecify.annotations.NullMarked;
