/** Accounts: their endpoints, and the queries that the cache needs. */
@NullMarked
package org.balanceservice.ledger.accounts;

import org.jspecify.annotations.NullMarked;
