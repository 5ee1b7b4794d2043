package org.balanceservice.testing;

import com.google.common.reflect.Reflection;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisCommandTimeoutException;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.StringCodec;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;

/**
 * A test's own connection to one Redis. Sentinel cuts every connection to a server whose role it
 * changes, at a moment of its choosing, so a command that loses its connection is sent once more.
 */
final class RedisLine {
  private final RedisURI uri;
  private StatefulRedisConnection<String, String> connection;

  RedisLine(RedisURI uri) {
    this.uri = uri;
  }

  @SuppressWarnings("unchecked")
  RedisCommands<String, String> commands() {
    return Reflection.newProxy(
        RedisCommands.class,
        (proxy, command, arguments) -> {
          try {
            return send(command, arguments);
          } catch (RedisCommandExecutionException | RedisCommandTimeoutException notCut) {
            throw notCut;
          } catch (RedisException cut) {
            disconnect();
            return send(command, arguments);
          }
        });
  }

  synchronized void disconnect() {
    if (connection != null) {
      connection.close();
      connection = null;
    }
  }

  private Object send(Method command, Object[] arguments) throws Throwable {
    try {
      return command.invoke(connection().sync(), arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  private synchronized StatefulRedisConnection<String, String> connection() {
    if (connection == null) {
      connection = RedisServer.CLIENT.connect(new StringCodec(StandardCharsets.ISO_8859_1), uri);
    }
    return connection;
  }
}
