package org.balanceservice.bench.peer;

import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/** One peer. Instances with the same {@code peer.namespace} share their entries in Redis. */
@SpringBootApplication(proxyBeanMethods = false)
public class PeerApplication {
  public static void main(String[] args) {
    SpringApplication.run(PeerApplication.class, args);
  }

  @Bean
  PeerCache cache(
      @Value("${peer.cache}") String kind,
      @Value("${peer.redis}") String redisUrl,
      @Value("${peer.namespace}") String namespace,
      @Value("${peer.local-limit:0}") int localLimit) {
    return switch (kind) {
      case "jetcache" -> new JetCachePeer(redisUrl, namespace, localLimit);
      case "redisson" -> new RedissonPeer(redisUrl, namespace, localLimit);
      case "spring-cache" -> new SpringCachePeer(redisUrl, namespace);
      case "no-cache" -> new UncachedPeer();
      default -> throw new IllegalArgumentException("No such peer: " + kind);
    };
  }
}
