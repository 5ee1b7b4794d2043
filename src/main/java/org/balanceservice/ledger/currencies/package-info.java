/** The units of money. */
@NullMarked
package org.balanceservice.ledger.currencies;

import org.jspecify.annotations.NullMarked;
