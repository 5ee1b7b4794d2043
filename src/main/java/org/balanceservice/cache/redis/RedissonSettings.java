package org.balanceservice.cache.redis;

import com.google.common.base.Strings;
import com.google.common.net.HostAndPort;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.redisson.client.codec.StringCodec;
import org.redisson.config.BaseConfig;
import org.redisson.config.BaseMasterSlaveServersConfig;
import org.redisson.config.Config;
import org.redisson.config.ConstantDelay;
import org.redisson.config.ReadMode;
import org.redisson.config.SubscriptionMode;
import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails;
import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails.Node;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;

/** Gives Redisson the servers, credentials and TLS that Boot gave Lettuce. */
record RedissonSettings(DataRedisConnectionDetails details, LettuceClientConfiguration lettuce)
    implements Supplier<Config> {
  private static final int SCAN_MILLIS = 1000;

  @Override
  public Config get() {
    Config config =
        new Config()
            .setCodec(StringCodec.INSTANCE)
            .setThreads(1)
            .setNettyThreads(1)
            .setUseScriptCache(false)
            .setTcpNoDelay(true)
            .setUsername(Strings.emptyToNull(details.getUsername()))
            .setPassword(Strings.emptyToNull(details.getPassword()));
    config.setReferenceEnabled(false);
    SslBundle bundle = details.getSslBundle();
    if (bundle != null) {
      config
          .setSslKeyManagerFactory(bundle.getManagers().getKeyManagerFactory())
          .setSslTrustManagerFactory(bundle.getManagers().getTrustManagerFactory())
          .setSslCiphers(bundle.getOptions().getCiphers())
          .setSslProtocols(bundle.getOptions().getEnabledProtocols());
    }
    servers(config)
        .setClientName(lettuce.getClientName().orElse(null))
        .setConnectTimeout((int) lettuce.getCommandTimeout().toMillis())
        .setTimeout((int) lettuce.getCommandTimeout().toMillis())
        .setRetryAttempts(0)
        .setReconnectionDelay(new ConstantDelay(Keeper.PAUSE))
        .setPingConnectionInterval(0);
    return config;
  }

  private BaseConfig<?> servers(Config config) {
    var sentinel = details.getSentinel();
    if (sentinel != null) {
      return mastersOnly(config.useSentinelServers())
          .setMasterName(sentinel.getMaster())
          .addSentinelAddress(addresses(sentinel.getNodes()))
          .setSentinelUsername(sentinel.getUsername())
          .setSentinelPassword(sentinel.getPassword())
          .setDatabase(sentinel.getDatabase())
          .setCheckSentinelsList(false)
          .setScanInterval(SCAN_MILLIS);
    }
    var cluster = details.getCluster();
    if (cluster != null) {
      return mastersOnly(config.useClusterServers())
          .addNodeAddress(addresses(cluster.getNodes()))
          .setCheckSlotsCoverage(false)
          .setScanInterval(SCAN_MILLIS);
    }
    var standalone = Objects.requireNonNull(details.getStandalone());
    return config
        .useSingleServer()
        .setAddress(address(new Node(standalone.getHost(), standalone.getPort())))
        .setDatabase(standalone.getDatabase())
        .setConnectionMinimumIdleSize(1)
        .setConnectionPoolSize(1)
        .setSubscriptionConnectionMinimumIdleSize(0)
        .setDnsMonitoringInterval(-1);
  }

  /** One connection to each master, so that the probe tests the one that locks use. */
  private static <T extends BaseMasterSlaveServersConfig<T>> T mastersOnly(T servers) {
    servers.setDnsMonitoringInterval(-1);
    return servers
        .setReadMode(ReadMode.MASTER)
        .setSubscriptionMode(SubscriptionMode.MASTER)
        .setMasterConnectionMinimumIdleSize(1)
        .setMasterConnectionPoolSize(1)
        .setSubscriptionConnectionMinimumIdleSize(0);
  }

  private String[] addresses(List<Node> nodes) {
    return nodes.stream().map(this::address).toArray(String[]::new);
  }

  private String address(Node node) {
    return (lettuce.isUseSsl() ? "rediss://" : "redis://")
        + HostAndPort.fromParts(node.host(), node.port());
  }
}
