package org.balanceservice.cache.redis;

import com.google.common.net.InetAddresses;
import io.lettuce.core.RedisURI;
import io.lettuce.core.resource.SocketAddressResolver;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The host names of a Cluster's nodes, for TLS. Both clients come to know a node by its address,
 * which its certificate seldom holds, so it is checked against a name that resolves to the node.
 */
final class ClusterHostNames extends SocketAddressResolver {
  private record Name(InetAddress address, boolean hasOtherAddresses) {}

  private final Map<String, Name> byAddress = new ConcurrentHashMap<>();

  /** Looks the hosts up. Blocks. */
  void learn(Collection<String> hosts) {
    Map<String, Name> names = new HashMap<>();
    for (String host : hosts) {
      InetAddress[] addresses = lookUp(host);
      for (InetAddress address : addresses) {
        boolean shared = countOfItsKind(address, addresses) > 1;
        names.merge(
            address.getHostAddress(),
            new Name(address, shared),
            (first, second) -> first.hasOtherAddresses() ? second : first);
      }
    }
    byAddress.putAll(names);
  }

  /** For Lettuce: the same address, which now carries its name. */
  @Override
  public SocketAddress resolve(RedisURI uri) {
    Name name = byAddress.get(uri.getHost());
    return name == null ? super.resolve(uri) : new InetSocketAddress(name.address(), uri.getPort());
  }

  /** For Redisson, which looks the name up again, so it must lead to no other node. */
  String nameOf(String host) {
    Name name = byAddress.get(host);
    return name == null || name.hasOtherAddresses() ? host : name.address().getHostName();
  }

  private static long countOfItsKind(InetAddress address, InetAddress[] all) {
    return Arrays.stream(all).filter(address.getClass()::isInstance).count();
  }

  private static InetAddress[] lookUp(String host) {
    try {
      return InetAddresses.isInetAddress(host)
          ? new InetAddress[0]
          : InetAddress.getAllByName(host);
    } catch (UnknownHostException e) {
      // The client reports this when it connects.
      return new InetAddress[0];
    }
  }
}
