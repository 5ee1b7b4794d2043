/** The search for transfers. */
@NullMarked
package org.balanceservice.ledger.search;

import org.jspecify.annotations.NullMarked;
