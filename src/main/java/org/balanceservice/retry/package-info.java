/** Delivery of Redis deletes: the Kafka topic and the sweeper. */
@NullMarked
package org.balanceservice.retry;

import org.jspecify.annotations.NullMarked;
