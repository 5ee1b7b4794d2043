/**
 * The shared cache, the messenger and the load lock, on Spring Data Redis and Redisson.
 *
 * <p>No request ever connects, and none waits for a Redis that is known to be sick. Scheduled
 * probes make and replace every connection, and only a probe closes a breaker.
 */
@NullMarked
package org.balanceservice.cache.redis;

import org.jspecify.annotations.NullMarked;
