/** Holds on funds, and their expiry. */
@NullMarked
package org.balanceservice.ledger.holds;

import org.jspecify.annotations.NullMarked;
