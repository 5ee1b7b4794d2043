package org.balanceservice.cache;

/** What operators see of Redis. */
public interface RedisHealth {
  /** For a deployment with no Redis. */
  RedisHealth OFF = () -> new Status("off", "off", false);

  /**
   * The state of the connection.
   *
   * @param state up, down or off
   * @param breaker closed, open, half_open or off
   * @param subscribed whether notices from other instances are known to arrive
   */
  record Status(String state, String breaker, boolean subscribed) {}

  /** Never blocks. */
  Status status();
}
