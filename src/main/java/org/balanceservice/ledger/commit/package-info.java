/** Group commit: the one way in which commands change the books. */
@NullMarked
package org.balanceservice.ledger.commit;

import org.jspecify.annotations.NullMarked;
