/**
 * Redis as the shared cache, the carrier of notices and the fleet's lock.
 *
 * <p>Callers never connect and never wait on a sick server. They put calls into a {@code Pipeline},
 * which sends whatever has gathered in one write and refuses calls while its breaker is open. The
 * {@code Keeper}'s threads alone connect, probe and replace connections, so no command is ever
 * buffered for a later connection. Each primary has its own pipeline, so that one dead Cluster
 * master leaves the others in use.
 */
@NullMarked
package org.balanceservice.cache.redis;

import org.jspecify.annotations.NullMarked;
