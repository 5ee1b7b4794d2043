/** The read path and the write path. */
@NullMarked
package org.balanceservice.service;

import org.jspecify.annotations.NullMarked;
