/** HTTP, errors and access. */
@NullMarked
package org.balanceservice.web;

import org.jspecify.annotations.NullMarked;
