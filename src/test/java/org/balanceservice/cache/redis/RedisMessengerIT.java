package org.balanceservice.cache.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.cache.redis.Samples.eventually;

import java.util.List;
import java.util.Map;
import org.balanceservice.testing.RedisServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class RedisMessengerIT {
  @AutoClose private final RedisServer redis = RedisServer.start();
  @AutoClose private final Pair pair = Pair.connectedTo(Pair.patient(redis));

  @Test
  void aMessageReachesEveryInstanceOfItsNamespaceAndNoOther() {
    var elsewhere = Pair.with(Pair.patient(redis), Map.of("balance.namespace", "other"));
    try (var c = RedisClientSide.connectedTo(Pair.patient(redis));
        var stranger = RedisClientSide.connectedTo(elsewhere)) {
      String foreign = stranger.send();
      eventually().until(() -> stranger.heard.contains(foreign));
      String text = pair.a().send();

      eventually().until(() -> pair.b().heard.contains(text) && c.heard.contains(text));
      assertThat(pair.b().heard).containsExactly(text);
      assertThat(c.heard).containsExactly(text);
      assertThat(stranger.heard).containsExactly(foreign);
    }
  }

  @Test
  void garbageOnAnyChannelLeavesTheSubscriptionWorking() {
    var channels = redis.commands().pubsubChannels("balance:*");
    assertThat(channels).hasSize(3);
    for (String channel : channels) {
      for (String text : List.of("", " ", "\u00ff\0", "1 x")) {
        redis.commands().publish(channel, text);
      }
    }
    String text = pair.a().send();

    eventually().until(() -> pair.b().heard.contains(text));
    assertThat(pair.b().status()).isEqualTo(RedisClientSide.UP);
  }
}
