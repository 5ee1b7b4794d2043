package org.balanceservice.ledger.rules;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The money rules at their simplest, in whole units: make a change on a copy, and keep the copy if
 * it is lawful. What is held is never stored, but added up from the open holds.
 */
final class BankModel {
  /** An account that exists. */
  record Wallet(String currency, long balance, long limit, boolean frozen) {}

  /** A hold that is open. */
  record Reservation(AccountId account, long amount, long end) {}

  /** One unit of money that a transfer moved, and that a reversal may send back. */
  record Coin(AccountId from, AccountId to, String currency) {}

  private static final class Unlawful extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Unlawful() {
      super(null, null, false, false);
    }
  }

  Map<AccountId, Wallet> wallets = new HashMap<>();
  Map<String, Reservation> open = new HashMap<>();
  final Map<String, List<Coin>> reversible = new HashMap<>();

  /** Whether the command was accepted. */
  boolean apply(Command command, long now) {
    var walletsBefore = new HashMap<>(wallets);
    var openBefore = new HashMap<>(open);
    try {
      var coins = command instanceof Command.Transfer transfer ? transfer(transfer, now) : null;
      if (coins == null) {
        change(command, now);
      }
      wallets.forEach((id, wallet) -> require(wallet.balance + wallet.limit >= held(id)));
      reversible.putAll(coins == null ? Map.of() : coins);
      return true;
    } catch (Unlawful e) {
      wallets = walletsBefore;
      open = openBefore;
      return false;
    }
  }

  long held(AccountId id) {
    return open.values().stream()
        .filter(hold -> hold.account.equals(id))
        .mapToLong(Reservation::amount)
        .sum();
  }

  private void change(Command command, long now) {
    if (command instanceof Command.Open opening) {
      wallets.putIfAbsent(opening.id(), new Wallet(opening.currency(), 0, 0, false));
      require(wallet(opening.id()).currency.equals(opening.currency()));
    } else if (command instanceof Command.SetBalance set) {
      wallets.putIfAbsent(set.id(), new Wallet("CNY", 0, 0, false));
      long difference = set.balance().longValueExact() - wallet(set.id()).balance;
      if (difference != 0) {
        add(set.id(), difference);
      }
    } else if (command instanceof Command.Adjust adjust) {
      add(adjust.id(), adjust.amount().longValueExact());
    } else if (command instanceof Command.Patch patch) {
      Wallet was = wallet(patch.id());
      wallets.put(
          patch.id(),
          new Wallet(
              was.currency, was.balance, patch.creditLimit().longValueExact(), patch.frozen()));
    } else if (command instanceof Command.Delete delete) {
      Wallet was = wallet(delete.id());
      require(was.balance == 0 && !was.frozen && held(delete.id()) == 0);
      wallets.remove(delete.id());
    } else if (command instanceof Command.PlaceHold place) {
      require(!wallet(place.account()).frozen);
      open.put(
          place.holdId(),
          new Reservation(
              place.account(), place.amount().longValueExact(), now + place.life().toSeconds()));
    } else if (command instanceof Command.Expire expire) {
      open.computeIfPresent(expire.holdId(), (id, hold) -> now >= hold.end ? null : hold);
    } else {
      Reservation hold = open.remove(((Command.EndHold) command).holdId());
      require(hold != null && now < hold.end);
      if (command instanceof Command.Capture capture) {
        long amount = capture.amount() == null ? hold.amount : capture.amount().longValueExact();
        require(amount <= hold.amount);
        pay(hold.account, capture.to(), amount);
      }
    }
  }

  /** Gives what is then reversible of it, and of the transfer that it reverses. */
  private Map<String, List<Coin>> transfer(Command.Transfer transfer, long now) {
    String original = transfer.reverses();
    List<Coin> left = new ArrayList<>(reversible.getOrDefault(original, List.of()));
    List<LegRequest> legs =
        transfer.legs() != null
            ? transfer.legs()
            : left.stream()
                .map(coin -> new LegRequest(coin.to, null, coin.from, BigDecimal.ONE))
                .toList();
    require(!legs.isEmpty());
    List<Coin> moved = new ArrayList<>();
    for (LegRequest leg : legs) {
      for (long n = 0; n < leg.amount().longValueExact(); n++) {
        AccountId from = leg.hold() == null ? leg.from() : drawOne(leg.hold(), now);
        pay(from, leg.to(), 1);
        String currency = wallet(from).currency;
        moved.add(new Coin(from, leg.to(), currency));
        require(original == null || left.remove(new Coin(leg.to(), from, currency)));
      }
    }
    return original == null
        ? Map.of(transfer.id(), moved)
        : Map.of(transfer.id(), moved, original, left);
  }

  private AccountId drawOne(String id, long now) {
    Reservation hold = open.remove(id);
    require(hold != null && now < hold.end);
    if (hold.amount > 1) {
      open.put(id, new Reservation(hold.account, hold.amount - 1, hold.end));
    }
    return hold.account;
  }

  private void pay(AccountId from, AccountId to, long amount) {
    add(from, -amount);
    if (to != null) {
      require(!to.equals(from) && wallet(to).currency.equals(wallet(from).currency));
      add(to, amount);
    }
  }

  private void add(AccountId id, long amount) {
    Wallet was = wallet(id);
    require(!was.frozen);
    wallets.put(id, new Wallet(was.currency, was.balance + amount, was.limit, false));
  }

  private Wallet wallet(AccountId id) {
    require(wallets.containsKey(id));
    return wallets.get(id);
  }

  private static void require(boolean lawful) {
    if (!lawful) {
      throw new Unlawful();
    }
  }
}
