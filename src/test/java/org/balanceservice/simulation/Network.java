package org.balanceservice.simulation;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.balanceservice.cache.freshness.Messenger;

/** Carries notices, and loses, repeats, delays, reorders and echoes them. */
final class Network {
  private static final double LONGEST_DELAY = 4;

  private final World world;
  private final Map<Host, Consumer<String>> listeners = new LinkedHashMap<>();
  boolean down;

  Network(World world) {
    this.world = world;
  }

  Messenger messengerOf(Host host) {
    return new Messenger() {
      @Override
      public void send(String text) {
        host.run("send", () -> broadcast(host, text));
      }

      @Override
      public void listen(Consumer<String> listener) {
        listeners.put(host, listener);
      }
    };
  }

  private void broadcast(Host sender, String sent) {
    String text =
        world.sabotage == Sabotage.NOTICES_CONFIRM_EVERYTHING
            ? sent.substring(0, sent.lastIndexOf(' ') + 1) + Long.MAX_VALUE
            : sent;
    listeners.keySet().removeIf(Host::isDead);
    for (Host receiver : listeners.keySet()) {
      if (!down && (!receiver.equals(sender) || world.dice.chance(0.05))) {
        send(receiver, listeners.get(receiver), text);
      }
    }
  }

  private void send(Host receiver, Consumer<String> listener, String text) {
    Dice dice = world.dice;
    Runnable arrival =
        () -> {
          world.trace(receiver, () -> "hears " + text);
          listener.accept(text);
        };
    do {
      if (dice.chance(world.weather.lostMessages())) {
        world.count("lost message");
      } else if (dice.chance(world.weather.lateMessages())) {
        world.count("late message");
        receiver.start("message", dice.nanosUpTo(LONGEST_DELAY), arrival);
      } else {
        receiver.start("message", world.latency(), arrival);
      }
    } while (dice.chance(world.weather.lateMessages()));
  }
}
