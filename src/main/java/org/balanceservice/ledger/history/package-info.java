/** What the books say: history, statements, totals and the audit. */
@NullMarked
package org.balanceservice.ledger.history;

import org.jspecify.annotations.NullMarked;
