package org.balanceservice.cache.redis;

import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.output.CommandOutput;
import io.lettuce.core.output.IntegerOutput;
import io.lettuce.core.output.StatusOutput;
import io.lettuce.core.output.ValueListOutput;
import io.lettuce.core.protocol.AsyncCommand;
import io.lettuce.core.protocol.Command;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A call to one primary. */
sealed interface Request extends Pipeline.Call {
  /** Ids, amounts and currency codes are all ASCII. */
  StringCodec CODEC = StringCodec.ASCII;

  /** Gives a value or null for each key. The reads of a batch share one MGET. */
  record Read(List<String> keys, CompletableFuture<List<@Nullable String>> result)
      implements Request {
    Read(List<String> keys) {
      this(keys, new CompletableFuture<>());
    }
  }

  /** Succeeds if all of its commands do. */
  record Write(List<AsyncCommand<String, String, ?>> commands, CompletableFuture<Void> result)
      implements Request {
    Write(List<AsyncCommand<String, String, ?>> commands) {
      this(commands, new CompletableFuture<>());
    }
  }

  static Write probe(String key) {
    return new Write(List.of(del(List.of(key))));
  }

  static AsyncCommand<String, String, List<String>> mget(List<String> keys) {
    return command(CommandType.MGET, new ValueListOutput<>(CODEC), args().addKeys(keys));
  }

  static AsyncCommand<String, String, ?> set(String key, long millis, String value) {
    return command(
        CommandType.SET,
        new StatusOutput<>(CODEC),
        args().addKey(key).addValue(value).add("PX").add(millis));
  }

  static AsyncCommand<String, String, ?> del(List<String> keys) {
    return command(CommandType.DEL, new IntegerOutput<>(CODEC), args().addKeys(keys));
  }

  static AsyncCommand<String, String, ?> publish(String channel, String message) {
    return command(
        CommandType.PUBLISH, new IntegerOutput<>(CODEC), args().addKey(channel).addValue(message));
  }

  static AsyncCommand<String, String, ?> quit() {
    return command(CommandType.QUIT, new StatusOutput<>(CODEC), args());
  }

  private static CommandArgs<String, String> args() {
    return new CommandArgs<>(CODEC);
  }

  private static <R> AsyncCommand<String, String, R> command(
      CommandType type, CommandOutput<String, String, R> output, CommandArgs<String, String> args) {
    return new AsyncCommand<>(new Command<>(type, output, args));
  }
}
