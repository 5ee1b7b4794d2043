package org.balanceservice.testing;

import java.util.Map;

/** Something that the service can be pointed at. */
public interface Dependency {
  /** The Spring settings that do so. */
  Map<String, String> settings();
}
