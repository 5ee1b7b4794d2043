/** The database: accounts, history, the change log and membership rows. */
@NullMarked
package org.balanceservice.store;

import org.jspecify.annotations.NullMarked;
