package org.balanceservice.web;

import java.util.ArrayList;
import java.util.List;
import org.apache.catalina.Valve;
import org.apache.coyote.ProtocolHandler;
import org.balanceservice.concurrent.FewThreads;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.tomcat.TomcatProtocolHandlerCustomizer;
import org.springframework.boot.tomcat.autoconfigure.TomcatServerProperties;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Puts the service's valves and threads into Tomcat. */
@Configuration(proxyBeanMethods = false)
class WebConfiguration {
  /**
   * A connection has at most one task waiting, so Tomcat's limit on connections bounds the queue.
   */
  @Bean(defaultCandidate = false)
  FewThreads requestThreads(TomcatServerProperties tomcat) {
    return new FewThreads(
        "balance-http", Runtime.getRuntime().availableProcessors(), tomcat.getThreads().getMax());
  }

  @Bean
  TomcatProtocolHandlerCustomizer<ProtocolHandler> useRequestThreads(
      @Qualifier("requestThreads") FewThreads threads) {
    return protocol -> protocol.setExecutor(threads);
  }

  @Bean
  WebServerFactoryCustomizer<TomcatServletWebServerFactory> valves(ObjectProvider<FrontDoor> door) {
    return factory -> {
      factory.setProtocol(PacedProtocol.class.getName());
      // First, because the valve that reads forwarding headers also removes them.
      List<Valve> valves = new ArrayList<>(factory.getEngineValves());
      valves.add(0, door.getObject());
      factory.setEngineValves(valves);
      factory.addContextCustomizers(
          context -> context.getParent().getPipeline().addValve(new ProblemValve()));
    };
  }
}
