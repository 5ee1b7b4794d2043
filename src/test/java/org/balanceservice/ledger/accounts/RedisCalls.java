package org.balanceservice.ledger.accounts;

import java.util.regex.Pattern;
import org.balanceservice.testing.RedisServer;
import org.balanceservice.testing.TestDatabase;

/** Redis's own count of a command's calls. */
final class RedisCalls {
  private RedisCalls() {}

  /** The MGETs so far, once the sweeper has no change left to send one for. */
  static long lookups(RedisServer redis, TestDatabase database) {
    Waits.patiently().ignoreExceptions().until(() -> database.unswept("%") == 0);
    return count(redis, "mget");
  }

  static long count(RedisServer redis, String command) {
    var calls =
        Pattern.compile("cmdstat_" + command + ":calls=(\\d+)")
            .matcher(redis.commands().info("commandstats"));
    return calls.find() ? Long.parseLong(calls.group(1)) : 0;
  }
}
