/** One class for each table of the ledger. Repositories and the group commit both use it. */
@NullMarked
package org.balanceservice.ledger.tables;

import org.jspecify.annotations.NullMarked;
