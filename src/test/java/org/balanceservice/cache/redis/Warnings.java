package org.balanceservice.cache.redis;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** What the Redis tier and its client libraries log at WARN or above. */
final class Warnings {
  private static final List<Logger> LOGGERS =
      Stream.of(
              RedisCache.class.getPackageName(),
              "io.lettuce",
              "io.netty",
              "org.redisson",
              "org.springframework.data.redis")
          .map(name -> (Logger) LoggerFactory.getLogger(name))
          .toList();

  private Warnings() {}

  static List<ILoggingEvent> during(Runnable work) {
    var logged = new ListAppender<ILoggingEvent>();
    logged.start();
    LOGGERS.forEach(logger -> logger.addAppender(logged));
    try {
      work.run();
    } finally {
      LOGGERS.forEach(logger -> logger.detachAppender(logged));
    }
    return logged.list.stream()
        .filter(event -> event.getLevel().isGreaterOrEqual(Level.WARN))
        .toList();
  }
}
