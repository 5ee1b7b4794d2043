package org.balanceservice.cache.redis;

import com.google.common.base.Strings;
import com.google.common.net.HostAndPort;
import io.lettuce.core.SslVerifyMode;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.redisson.client.codec.StringCodec;
import org.redisson.config.BaseConfig;
import org.redisson.config.BaseMasterSlaveServersConfig;
import org.redisson.config.Config;
import org.redisson.config.ConstantDelay;
import org.redisson.config.ReadMode;
import org.redisson.config.SslVerificationMode;
import org.redisson.config.SubscriptionMode;
import org.redisson.misc.RedisURI;
import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails;
import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails.Node;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;

/**
 * Gives Redisson the servers, credentials and TLS that Boot gave Lettuce. Redisson's own starter
 * would replace Boot's connection factory.
 */
record RedissonSettings(
    DataRedisConnectionDetails details, LettuceClientConfiguration lettuce, ClusterHostNames names)
    implements Supplier<Config> {
  private static final int CHECK_MILLIS = 1000;

  /** Redisson sends one command at a time on each. */
  private static final int CONNECTIONS = 8;

  @Override
  public Config get() {
    Config config =
        new Config()
            .setCodec(StringCodec.INSTANCE)
            .setThreads(1)
            .setNettyThreads(1)
            .setUseScriptCache(false)
            .setTcpNoDelay(true)
            // A lock waits for the replicas, unless the server lacks the command. No setting
            // turns that off, and a lock that is lost with its server costs only a second load.
            .setCommandMapper(command -> command.startsWith("WAIT") ? "NO-" + command : command)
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
    if (lettuce.getVerifyMode() == SslVerifyMode.CA) {
      config.setSslVerificationMode(SslVerificationMode.CA_ONLY);
    }
    servers(config)
        .setClientName(lettuce.getClientName().orElse(null))
        .setConnectTimeout((int) lettuce.getCommandTimeout().toMillis())
        .setTimeout((int) lettuce.getCommandTimeout().toMillis())
        .setRetryAttempts(0)
        .setRetryDelay(new ConstantDelay(lettuce.getCommandTimeout()))
        .setReconnectionDelay(new ConstantDelay(Duration.ofMillis(RedisProbes.PAUSE_MILLIS)))
        .setPingConnectionInterval(5 * CHECK_MILLIS);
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
          .setScanInterval(CHECK_MILLIS);
    }
    var cluster = details.getCluster();
    if (cluster != null) {
      return mastersOnly(config.useClusterServers())
          .addNodeAddress(addresses(cluster.getNodes()))
          .setNatMapper(uri -> new RedisURI(address(names.nameOf(uri.getHost()), uri.getPort())))
          .setCheckSlotsCoverage(false)
          .setScanInterval(CHECK_MILLIS);
    }
    var standalone = Objects.requireNonNull(details.getStandalone());
    return config
        .useSingleServer()
        .setAddress(address(standalone.getHost(), standalone.getPort()))
        .setDatabase(standalone.getDatabase())
        .setConnectionMinimumIdleSize(1)
        .setConnectionPoolSize(CONNECTIONS)
        .setSubscriptionConnectionMinimumIdleSize(0)
        .setDnsMonitoringInterval(-1);
  }

  private static <T extends BaseMasterSlaveServersConfig<T>> T mastersOnly(T servers) {
    servers.setDnsMonitoringInterval(-1);
    return servers
        .setReadMode(ReadMode.MASTER)
        .setSubscriptionMode(SubscriptionMode.MASTER)
        .setMasterConnectionMinimumIdleSize(1)
        .setMasterConnectionPoolSize(CONNECTIONS)
        .setSubscriptionConnectionMinimumIdleSize(0);
  }

  private String[] addresses(List<Node> nodes) {
    return nodes.stream().map(node -> address(node.host(), node.port())).toArray(String[]::new);
  }

  private String address(String host, int port) {
    return (lettuce.isUseSsl() ? "rediss://" : "redis://") + HostAndPort.fromParts(host, port);
  }
}
