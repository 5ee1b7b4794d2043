package org.balanceservice.api;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** On a controller's method: who may call it, and its limits. One without it needs admin. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
public @interface Endpoint {
  int USUAL_BODY = 1 << 20;
  int LARGEST_BODY = 4 << 20;

  /** The method reads the body itself, and bounds it. */
  int STREAMED = -1;

  /** The smallest that may call it. */
  Scope scope();

  Lane lane();

  int maxBodyBytes() default USUAL_BODY;
}
