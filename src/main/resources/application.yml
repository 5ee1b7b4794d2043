spring:
  application.name: balance-service
  main.banner-mode: "off"
  autoconfigure.exclude:
    # Every error is a problem document: see Failures.
    - org.springframework.boot.webmvc.autoconfigure.error.ErrorMvcAutoConfiguration
    # It would make up a user and log a password.
    - org.springframework.boot.security.autoconfigure.UserDetailsServiceAutoConfiguration
    # It would pass each of Jetty's many checks for debug logging through a filter.
    - org.springframework.boot.micrometer.metrics.autoconfigure.logging.logback.LogbackMetricsAutoConfiguration
    # Background work runs many times a second, and each run would be a trace.
    - org.springframework.boot.micrometer.observation.autoconfigure.ScheduledTasksObservationAutoConfiguration
    # Redis is optional, and these would look for it on localhost.
    - org.springframework.boot.data.redis.autoconfigure.DataRedisReactiveAutoConfiguration
    - org.springframework.boot.data.redis.autoconfigure.DataRedisRepositoriesAutoConfiguration
    - org.springframework.boot.data.redis.autoconfigure.health.DataRedisHealthContributorAutoConfiguration
    - org.springframework.boot.data.redis.autoconfigure.health.DataRedisReactiveHealthContributorAutoConfiguration
    - org.springframework.boot.data.redis.autoconfigure.observation.LettuceObservationAutoConfiguration
  flyway.locations: classpath:db/{vendor}
  # It would record a stack trace for every 128th buffer.
  netty.leak-detection: disabled
  jpa:
    # It would hold a connection, and its snapshot, for as long as a client is slow.
    open-in-view: false
    hibernate.ddl-auto: none
    properties.jakarta.persistence.validation.mode: none
  mvc:
    formcontent.filter.enabled: false
    publish-request-handled-events: false
    servlet.load-on-startup: 1
    # Longer than any write can wait: its queue, its transaction and the longest lease.
    async.request-timeout: 60s
  servlet:
    multipart.enabled: false
    encoding.enabled: false
  # A request that resumes with its answer was checked when it came.
  security.filter.dispatcher-types: request

server:
  # A batch of 100 ids of 128 characters, all percent-encoded, and a token of 8 KiB.
  max-http-request-header-size: 48KB
  jetty.connection-idle-timeout: 75s

management:
  endpoints.web:
    exposure.include: health,prometheus
    discovery.enabled: false
  endpoint.health.probes.enabled: true
  health:
    defaults.enabled: false
    livenessstate.enabled: true
    readinessstate.enabled: true
  metrics.data.repository.autotime.enabled: false

springdoc:
  packages-to-scan: org.balanceservice
  default-produces-media-type: application/json
  auto-tag-classes: false
  override-with-generic-response: false
  writer-with-order-by-keys: true
  # Otherwise each Accept-Language that anyone sends would get a cached copy of its own.
  allowed-locales: en
  swagger-ui:
    # The page must ask no other site for anything.
    disable-swagger-default-url: true
    validator-url: none
    display-request-duration: true

# The request's id and its trace's, where there are any.
logging.pattern.correlation: "%replace([%X{requestId:-} %X{traceId:-}] ){'^. . $| (?=])',''}"

logging.level:
  # It would quote a malformed header line, which may hold a key.
  org.eclipse.jetty.http.HttpParser: error
  # Spring's classes log under their subclass's name, and at debug level would quote balances.
  org.balanceservice.web.FutureShortcuts: info
  org.eclipse.jetty: warn
  org.springframework.boot.jetty.servlet: warn
  org.flywaydb: warn
  org.flywaydb.core.internal.database.base.Database: error
  org.springframework.orm.jpa: warn
  org.springframework.data.jpa: warn
  org.springframework.boot.webmvc: error
  org.springframework.web.servlet.mvc.support.DefaultHandlerExceptionResolver: error
  org.springframework.web.servlet.DispatcherServlet: warn
  org.hibernate: warn
  # The service reports outages itself, at a bounded rate. These libraries would on every try.
  org.apache.kafka: error
  org.springframework.kafka: warn
  org.springframework.kafka.listener: error
  org.springframework.data.redis.listener: "off"
  reactor.core.publisher.Operators: "off"
  io.lettuce: error
  org.redisson: "off"
  org.hibernate.orm.jdbc.error: "off"
  com.zaxxer.hikari: error
  org.springframework.data.repository.config: warn
  org.springframework.web.servlet.PageNotFound: error
  org.springdoc.core.events: error
