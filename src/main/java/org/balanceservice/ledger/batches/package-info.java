/** Many operations in one request. Each becomes the command that it would be alone. */
@NullMarked
package org.balanceservice.ledger.batches;

import org.jspecify.annotations.NullMarked;
