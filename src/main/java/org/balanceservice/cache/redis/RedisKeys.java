package org.balanceservice.cache.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

/** The names of keys and channels. No two databases share a timeline, and so none share a key. */
record RedisKeys(String namespace) {
  byte[] value(long timeline, String id) {
    return bytes(namespace + ":" + timeline + ":value:" + id);
  }

  String lock(long timeline, String id) {
    return namespace + ":" + timeline + ":lock:" + id;
  }

  /** Never stored. Deleting it shows that a server takes writes, and works when it is full. */
  String probe(int number) {
    return namespace + ":probe:" + number;
  }

  static byte[] bytes(String name) {
    return name.getBytes(UTF_8);
  }

  String beats() {
    return namespace + ":beats";
  }

  String echo(String instance) {
    return namespace + ":echo:" + instance;
  }
}
