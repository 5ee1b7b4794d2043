package org.balanceservice.web;

import java.util.ArrayList;
import java.util.List;
import org.apache.catalina.Valve;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Puts the service's valves into Tomcat. */
@Configuration(proxyBeanMethods = false)
class WebConfiguration {
  @Bean
  WebServerFactoryCustomizer<TomcatServletWebServerFactory> valves(ObjectProvider<FrontDoor> door) {
    return factory -> {
      // First, because the valve that reads forwarding headers also removes them.
      List<Valve> valves = new ArrayList<>(factory.getEngineValves());
      valves.add(0, door.getObject());
      factory.setEngineValves(valves);
      factory.addContextCustomizers(
          context -> context.getParent().getPipeline().addValve(new ProblemValve()));
    };
  }
}
