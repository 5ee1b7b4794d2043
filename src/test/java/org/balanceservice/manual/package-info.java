/** Runs the code that the manual gives to callers, as it stands on the page. */
@NullMarked
package org.balanceservice.manual;

import org.jspecify.annotations.NullMarked;
