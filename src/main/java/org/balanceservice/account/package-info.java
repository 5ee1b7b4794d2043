/** Ids, money, balances and the rules for changing them. */
@NullMarked
package org.balanceservice.account;

import org.jspecify.annotations.NullMarked;
