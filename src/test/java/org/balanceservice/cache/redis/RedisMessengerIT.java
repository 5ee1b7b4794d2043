package org.balanceservice.cache.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.cache.redis.Samples.HISTORY;
import static org.balanceservice.cache.redis.Samples.eventually;

import java.util.List;
import org.balanceservice.freshness.Messenger;
import org.balanceservice.testing.RedisServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class RedisMessengerIT {
  @AutoClose private final RedisServer redis = RedisServer.start();
  @AutoClose private final Pair pair = Pair.connectedTo(Pair.patient(redis));

  @Test
  void aNoticeReachesTheOthersAndOnlyItsSenderGetsTheConfirmations() {
    try (var c = RedisClientSide.connectedTo(Pair.patient(redis))) {
      var notice = pair.a().announce();

      eventually().until(() -> pair.a().confirmations.size() == 2);

      assertThat(pair.a().confirmations)
          .containsExactlyInAnyOrder(
              new RedisClientSide.Confirmed(notice.number(), pair.b().member),
              new RedisClientSide.Confirmed(notice.number(), c.member));
      assertThat(pair.b().notices).containsExactly(notice);
      assertThat(c.notices).containsExactly(notice);
      assertThat(pair.a().notices).isEmpty();
      assertThat(pair.b().confirmations).isEmpty();
      assertThat(c.confirmations).isEmpty();
    }
  }

  @Test
  void garbageIsIgnoredAndASilentListenerConfirmsNothing() {
    for (String channel : redis.commands().pubsubChannels("balance:*")) {
      for (String text :
          List.of("", " ", "\u00ff\0", "1 x", "1 2 3 4", "1 2 3 -1 5", "1 2 3 a b")) {
        redis.commands().publish(channel, text);
      }
    }
    var foreign = new Messenger.Notice(HISTORY + 1, 0, List.of());
    pair.a().bean(Messenger.class).announce(foreign);
    var notice = pair.a().announce();

    eventually().until(() -> !pair.a().confirmations.isEmpty());

    assertThat(pair.b().notices).containsExactly(foreign, notice);
    assertThat(pair.a().confirmations)
        .containsExactly(new RedisClientSide.Confirmed(notice.number(), pair.b().member));
    assertThat(pair.b().confirmations).isEmpty();
  }
}
