package org.balanceservice.web;

import java.util.Set;
import java.util.function.UnaryOperator;
import org.eclipse.jetty.ee11.webapp.WebAppContext;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.http.HttpURI;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.ContextHandler;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.endpoint.web.PathMappedEndpoints;
import org.springframework.boot.jetty.JettyServerCustomizer;
import org.springframework.boot.jetty.autoconfigure.JettyServerProperties;
import org.springframework.boot.jetty.servlet.JettyServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.boot.web.server.autoconfigure.ServerProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/**
 * Puts the service's handlers in front of the servlets. They run on Jetty's selector threads:
 *
 * <pre>LoopbackOnly, FastPath, WholeBodies, Admission; then a thread, the filters and MVC</pre>
 */
@Configuration(proxyBeanMethods = false)
class JettyConfiguration {
  /** Each takes a thread of the pool for good. */
  private static final int MAX_SELECTORS = 32;

  private final int maxConnections;
  private final int threads;
  private final boolean http2;

  JettyConfiguration(ServerProperties server, JettyServerProperties jetty) {
    threads = jetty.getThreads().getMax();
    maxConnections = Admission.maxConnections(server.getMaxHttpRequestHeaderSize());
    http2 = server.getHttp2().isEnabled();
  }

  /** Boot applies this to the management port too. */
  @Bean
  JettyServerCustomizer everyPort(
      Failures failures,
      Callers callers,
      Drain drain,
      Endpoints endpoints,
      ObjectProvider<PathMappedEndpoints> actuator) {
    return server -> {
      Routes routes =
          new Routes(
              server.getDescendant(WebAppContext.class).getContext(),
              endpoints,
              actuator::getObject);
      wrap(
          server,
          ContextHandler.class,
          servlets ->
              new WholeBodies(
                  Admission.before(servlets, routes, maxConnections, threads), routes, failures));
      if (http2) {
        server.setHandler(Admission.ofStreams(server.getHandler(), routes, maxConnections));
      }
      if (callers.areAnonymous()) {
        server.setHandler(new LoopbackOnly(server.getHandler(), failures));
      }
      // Otherwise Jetty expects that handlers come and go, and gives each request a thread.
      server.setDynamic(false);
      answerErrors(server, routes, failures);
      for (Connector connector : server.getConnectors()) {
        ((ServerConnector) connector).setAcceptQueueSize(1024);
        configure(
            connector.getConnectionFactory(HttpConnectionFactory.class).getHttpConfiguration(),
            drain);
      }
    };
  }

  @Bean
  WebServerFactoryCustomizer<JettyServletWebServerFactory> mainPort(
      JettyServerProperties properties, ObjectProvider<FastPath> fastPath) {
    return factory -> {
      int cores = Math.min(Runtime.getRuntime().availableProcessors(), MAX_SELECTORS);
      if (factory.getThreadPool() instanceof QueuedThreadPool pool
          && properties.getThreads().getMaxQueueCapacity() == null) {
        factory.setThreadPool(new ServerThreads(pool, Math.max(1, cores / 2)));
      }
      if (properties.getThreads().getSelectors() < 0) {
        // Cached reads are answered on these threads, and Jetty would give them half of the cores.
        factory.setSelectors(cores);
      }
      if (properties.getMaxConnections() < 0) {
        factory.setMaxConnections(maxConnections);
      }
      factory.addServerCustomizers(
          server -> fastPath.ifAvailable(fast -> wrap(server, WholeBodies.class, fast::before)));
    };
  }

  private static void configure(HttpConfiguration http, Drain drain) {
    // It would take 100 KB for each connection, and match keys whatever their case.
    http.setHeaderCacheSize(0);
    // Behind a proxy, this instance does not know its own scheme or host.
    http.setRelativeRedirectAllowed(true);
    // curl labels any body as a form, and a form's fields would pass for query parameters.
    http.setFormEncodedMethods(Set.of());
    // Spring Security's firewall refuses the first two as well, and can then say which id is at
    // fault. The last is checked in withBarsEscaped.
    http.setUriCompliance(
        UriCompliance.DEFAULT.with(
            "firewalled",
            UriCompliance.Violation.AMBIGUOUS_EMPTY_SEGMENT,
            UriCompliance.Violation.SUSPICIOUS_PATH_CHARACTERS,
            UriCompliance.Violation.ILLEGAL_PATH_CHARACTERS));
    SecureRequestCustomizer tls = http.getCustomizer(SecureRequestCustomizer.class);
    if (tls != null) {
      // A probe names the instance by an address that no certificate has.
      tls.setSniHostCheck(false);
    }
    http.addCustomizer(
        (request, answer) -> {
          RequestIds.mark(request, answer);
          if (drain.isDraining()) {
            answer.put(HttpFields.CONNECTION_CLOSE);
          }
          return withBarsEscaped(request);
        });
  }

  /** An id may have a '|', which curl and browsers send as it is although no URI may have one. */
  private static Request withBarsEscaped(Request request) {
    HttpURI sent = request.getHttpURI();
    if (!sent.hasViolation(UriCompliance.Violation.ILLEGAL_PATH_CHARACTERS)
        && (sent.getQuery() == null || sent.getQuery().indexOf('|') < 0)) {
      return request;
    }
    HttpURI escaped = HttpURI.from(sent.asString().replace("|", "%7C"));
    if (escaped.hasViolation(UriCompliance.Violation.ILLEGAL_PATH_CHARACTERS)) {
      throw new HttpException.RuntimeException(HttpStatus.BAD_REQUEST_400);
    }
    return Request.serveAs(request, escaped);
  }

  /** A problem document wherever Jetty would send its own error page. */
  private static void answerErrors(Server server, Routes routes, Failures failures) {
    Request.Handler errors =
        (request, response, callback) -> {
          RequestIds.markIfMissing(request, response.getHeaders());
          String path = routes.below(request.getHttpURI().getPath());
          failures.send(Failures.forStatus(response.getStatus(), path), response, callback);
          return true;
        };
    server.setErrorHandler(errors);
    WebAppContext servlets = server.getDescendant(WebAppContext.class);
    servlets.getServletHandler().setDecodeAmbiguousURIs(true);
    // Boot sets its own error handler while the context starts.
    servlets.addEventListener(
        new LifeCycle.Listener() {
          @Override
          public void lifeCycleStarted(LifeCycle started) {
            servlets.setErrorHandler(errors);
          }
        });
  }

  /** Inside Boot's own wrappers, so that compression and the Server header apply to all alike. */
  private static void wrap(
      Server server, Class<? extends Handler> type, UnaryOperator<Handler> wrapping) {
    Handler.Singleton parent = server;
    while (!type.isInstance(parent.getHandler())) {
      parent = (Handler.Singleton) parent.getHandler();
    }
    parent.setHandler(wrapping.apply(parent.getHandler()));
  }
}
