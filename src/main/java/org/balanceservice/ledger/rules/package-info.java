/** Accounts, commands and the money rules: plain values and pure functions. */
@NullMarked
package org.balanceservice.ledger.rules;

import org.jspecify.annotations.NullMarked;
