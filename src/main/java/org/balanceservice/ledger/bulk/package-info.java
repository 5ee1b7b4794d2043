/**
 * Import and export as CSV. An import reads what its file means or refuses it, and applies all rows
 * or none. {@code Importer} has the steps.
 */
@NullMarked
package org.balanceservice.ledger.bulk;

import org.jspecify.annotations.NullMarked;
