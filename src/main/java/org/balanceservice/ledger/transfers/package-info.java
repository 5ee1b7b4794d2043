/** Transfers between accounts. */
@NullMarked
package org.balanceservice.ledger.transfers;

import org.jspecify.annotations.NullMarked;
