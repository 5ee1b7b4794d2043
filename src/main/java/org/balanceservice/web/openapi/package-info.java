/** The OpenAPI description, kept apart from the controllers in {@code openapi.yaml}. */
@NullMarked
package org.balanceservice.web.openapi;

import org.jspecify.annotations.NullMarked;
