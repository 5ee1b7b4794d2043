package org.balanceservice.simulation;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.balanceservice.freshness.Messenger;
import org.balanceservice.freshness.Messenger.Listener;
import org.balanceservice.freshness.Messenger.Notice;

/** Carries notices and confirmations, and loses, repeats, delays and reorders both. */
final class Network {
  private static final double LONGEST_DELAY = 4;

  private final World world;
  private final Map<Host, Listener> listeners = new LinkedHashMap<>();

  Network(World world) {
    this.world = world;
  }

  Messenger messengerOf(Host host) {
    return new Messenger() {
      @Override
      public void announce(Notice notice) {
        host.run("announce", () -> broadcast(host, notice));
      }

      @Override
      public void listen(Listener listener) {
        listeners.put(host, listener);
      }
    };
  }

  private void broadcast(Host sender, Notice sent) {
    Notice notice =
        world.sabotage == Sabotage.EMPTIED_NOTICES
            ? new Notice(sent.history(), sent.number(), List.of())
            : sent;
    for (Host receiver : listeners.keySet()) {
      if (!receiver.equals(sender)) {
        send(receiver, () -> deliver(sender, receiver, notice));
      }
    }
  }

  private void deliver(Host sender, Host receiver, Notice notice) {
    OptionalLong member = listeners.get(receiver).onNotice(notice);
    world.trace(receiver, () -> notice + " -> " + member);
    member.ifPresent(
        id -> send(sender, () -> listeners.get(sender).onConfirmation(notice.number(), id)));
  }

  private void send(Host receiver, Runnable arrival) {
    Dice dice = world.dice;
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
