/** The CSV format of import and export: what it accepts, and what it refuses to guess. */
@NullMarked
package org.balanceservice.csv;

import org.jspecify.annotations.NullMarked;
