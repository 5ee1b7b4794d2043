package org.balanceservice.settings;

import com.google.common.collect.ImmutableMap;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.balanceservice.ledger.rules.Currency;
import org.balanceservice.ledger.rules.Refusal;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** Everything under {@code balance.*}. {@link SettingsCheck} reports a bad name or value. */
@ConfigurationProperties("balance")
public record BalanceSettings(
    @DefaultValue Keys apiKeys,
    @DefaultValue Keys callers,
    @DefaultValue("balance") String namespace,
    @DefaultValue("true") boolean fastPath,
    @DefaultValue Feed feed,
    @DefaultValue("CNY") String defaultCurrency,
    @DefaultValue Caching cache,
    @DefaultValue Bloom bloom,
    @DefaultValue Loads database,
    @Nullable Integer rateLimit,
    @DefaultValue("1s") Duration lease) {

  public BalanceSettings {
    apiKeys.requireEach(
        "[!-~]{32,}",
        "each key in balance.api-keys.%s must be at least 32 printable ASCII characters with no space");
    callers.requireEach(
        "[\\w.@-]{1,64}:[!-~]{32,}",
        "each caller in balance.callers.%s must be NAME:KEY, with a name of 1 to 64 of A-Z a-z 0-9 . _ @ -"
            + " and a key of at least 32 printable ASCII characters with no space");
    try {
      Currency.checkCode(defaultCurrency);
    } catch (Refusal e) {
      throw new IllegalArgumentException("balance.default-currency: " + e.detail());
    }
    require(
        namespace.matches("[A-Za-z0-9][A-Za-z0-9._-]{0,63}"),
        "balance.namespace must be 1 to 64 of A-Z a-z 0-9 . _ - and start with a letter or digit");
    require(rateLimit == null || rateLimit > 0, "balance.rate-limit must be at least 1, or unset");
    requireBetween("balance.lease", lease, Duration.ofMillis(100), Duration.ofSeconds(20));
  }

  /**
   * Bearer keys by scope. No message may quote one. Under {@code callers} each is {@code
   * name:secret}, and the name is the actor in history.
   */
  public record Keys(
      @DefaultValue List<String> monitor,
      @DefaultValue List<String> read,
      @DefaultValue List<String> adjust,
      @DefaultValue List<String> write,
      @DefaultValue List<String> admin) {

    /** The keys of the scope with this name. */
    public List<String> of(String scope) {
      return Objects.requireNonNull(byScope().get(scope));
    }

    private Map<String, List<String>> byScope() {
      return ImmutableMap.of(
          "monitor", monitor, "read", read, "adjust", adjust, "write", write, "admin", admin);
    }

    /** Whether any scope has a key. */
    public boolean any() {
      return byScope().values().stream().anyMatch(keys -> !keys.isEmpty());
    }

    private void requireEach(String pattern, String message) {
      byScope()
          .forEach(
              (scope, keys) ->
                  require(
                      keys.stream().allMatch(key -> key.matches(pattern)),
                      message.formatted(scope)));
    }

    @Override
    public String toString() {
      return "Keys[hidden]";
    }
  }

  /** The change feed on Kafka. */
  public record Feed(@DefaultValue("false") boolean enabled) {}

  /** What a write does to the cached value. */
  public enum OnWrite {
    INVALIDATE,
    UPDATE,
    INVALIDATE_FIRST
  }

  /** The life and size of cached values. */
  public record Caching(
      @DefaultValue("10m") Duration ttl,
      @DefaultValue("60s") Duration absentTtl,
      @DefaultValue("1000000") long nearSize,
      @DefaultValue("invalidate") OnWrite onWrite) {
    /** The share by which an entry's life may differ from its setting, either way. */
    public static final double JITTER = 0.2;

    public Caching {
      requireBetween("balance.cache.ttl", ttl, Duration.ofMillis(100), Duration.ofDays(7));
      requireBetween(
          "balance.cache.absent-ttl", absentTtl, Duration.ofMillis(100), Duration.ofDays(7));
      require(nearSize >= 0, "balance.cache.near-size must be 0 (off) or more");
    }

    /** No entry outlives this. */
    public Duration longestLife() {
      return Duration.ofMillis(
          (long) (Math.max(ttl.toMillis(), absentTtl.toMillis()) * (1 + JITTER)));
    }
  }

  /** The Bloom gate. */
  public record Bloom(@DefaultValue("true") boolean enabled) {}

  /** The bulkhead before the database. */
  public record Loads(@DefaultValue("8") int maxLoads) {
    public Loads {
      require(maxLoads >= 1 && maxLoads <= 1000, "balance.database.max-loads must be 1 to 1000");
    }
  }

  private static void requireBetween(String name, Duration value, Duration least, Duration most) {
    require(
        value.compareTo(least) >= 0 && value.compareTo(most) <= 0,
        "%s must be between %dms and %ds".formatted(name, least.toMillis(), most.toSeconds()));
  }

  private static void require(boolean holds, String message) {
    if (!holds) {
      throw new IllegalArgumentException(message);
    }
  }
}
