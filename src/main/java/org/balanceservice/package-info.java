/** The application. */
@NullMarked
package org.balanceservice;

import org.jspecify.annotations.NullMarked;
