/** The metadata of accounts and transfers, which no cache and no log has. */
@NullMarked
package org.balanceservice.ledger.metadata;

import org.jspecify.annotations.NullMarked;
