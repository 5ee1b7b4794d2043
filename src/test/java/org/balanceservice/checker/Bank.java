package org.balanceservice.checker;

import static org.balanceservice.checker.Bodies.amount;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.balanceservice.checker.Cause.Kind;
import org.balanceservice.checker.Effect.Adds;
import org.balanceservice.checker.RecordingClient.Message;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * A few accounts among which money only moves, so that they always add up to the same. The amounts
 * are large enough to race for the same funds. A step says whether it did what it was for.
 */
final class Bank {
  static final long OPENING_CENTS = 100_00;

  private static final int ACCOUNTS = 5;
  private static final long TOTAL_CENTS = ACCOUNTS * OPENING_CENTS;
  private static final int MOST_LEGS = 3;

  private static final String SQL_TRANSFER =
      """
      update account set balance = balance + case id when ? then -1 else 1 end * ?::numeric
      where id in (select id from account where id in (?, ?) order by id for update)
      returning id, version, balance, log_position
      """;

  private record Hold(String id, String account, long cents) {}

  final String prefix;
  final List<String> ids;

  private final History history;
  private final AtomicLong unique = new AtomicLong();

  /** Each hold is offered to one capture and one void, which race each other and its expiry. */
  private final Deque<Hold> toCapture = new ConcurrentLinkedDeque<>();

  private final Deque<Hold> toVoid = new ConcurrentLinkedDeque<>();

  Bank(History history, String prefix) {
    this.history = history;
    this.prefix = prefix;
    ids = IntStream.range(0, ACCOUNTS).mapToObj(i -> prefix + i).toList();
  }

  boolean transfer(Caller caller) {
    return send(caller, transfer(caller, 1 + caller.random().nextInt(MOST_LEGS), 0));
  }

  boolean overdraft(Caller caller) {
    return !send(caller, transfer(caller, 1, TOTAL_CENTS));
  }

  /** The capture can succeed only if the operations keep their order. */
  boolean operations(Caller caller, boolean atomic) {
    var hold = new Hold(newName(), caller.anyOf(ids), someCents(caller));
    List<Message> operations =
        List.of(
            transfer(caller, 1, 0),
            placing(caller, hold),
            transfer(caller, 2, 0),
            capture(caller, hold));
    boolean applied = caller.insist(client -> client.write(operations, atomic), operations);
    caller.readBack(hold.account);
    return applied;
  }

  private Message transfer(Caller caller, int legCount, long extraCents) {
    var legs = new StringJoiner(",", "{\"legs\":[", "]}");
    var net = new LinkedHashMap<String, Long>();
    for (int i = 0; i < legCount; i++) {
      String from = caller.anyOf(ids);
      String to = otherThan(from, caller);
      long cents = someCents(caller) + extraCents;
      legs.add(
          "{\"from\":\"%s\",\"to\":\"%s\",\"amount\":\"%s\"}".formatted(from, to, amount(cents)));
      net.merge(from, -cents, Long::sum);
      net.merge(to, cents, Long::sum);
    }
    List<String> parties = List.copyOf(net.keySet());
    List<Effect> effects =
        parties.stream().<Effect>map(id -> new Adds(id, net.get(id), 0)).toList();
    String id = newName();
    Request request = history.request(new Cause(Kind.TRANSFER, id), effects);
    Function<String, List<Seen>> receipt = json -> Bodies.balances(parties, json);
    return new Message(request, "PUT", "/transfers/" + id, "", legs.toString(), receipt);
  }

  boolean hold(Caller caller) {
    var hold = new Hold(newName(), caller.anyOf(ids), someCents(caller));
    boolean placed = send(caller, placing(caller, hold));
    if (placed) {
      toCapture.push(hold);
      toVoid.push(hold);
    }
    return placed;
  }

  private Message placing(Caller caller, Hold hold) {
    String json =
        "{\"accountId\":\"%s\",\"amount\":\"%s\",\"expiresInSeconds\":%d}"
            .formatted(hold.account, amount(hold.cents), 1 + caller.random().nextInt(3));
    return onHold(Kind.HOLD, hold, "", json, new Adds(hold.account, 0, hold.cents));
  }

  boolean capture(Caller caller) {
    Hold hold = toCapture.poll();
    return hold != null && send(caller, capture(caller, hold));
  }

  private Message capture(Caller caller, Hold hold) {
    long cents = 1 + caller.random().nextLong(hold.cents);
    String to = otherThan(hold.account, caller);
    String json = "{\"amount\":\"%s\",\"to\":\"%s\"}".formatted(amount(cents), to);
    var debit = new Adds(hold.account, -cents, -hold.cents);
    return onHold(Kind.CAPTURE, hold, "/capture", json, debit, new Adds(to, cents, 0));
  }

  boolean voidHold(Caller caller) {
    Hold hold = toVoid.poll();
    return hold != null
        && send(
            caller, onHold(Kind.VOID, hold, "/void", "", new Adds(hold.account, 0, -hold.cents)));
  }

  private Message onHold(Kind kind, Hold hold, String action, String json, Effect... effects) {
    Request request = history.request(new Cause(kind, hold.id), List.of(effects));
    String method = kind == Kind.HOLD ? "PUT" : "POST";
    return new Message(request, method, "/holds/" + hold.id + action, "", json, body -> List.of());
  }

  /** Some requests are sent again though they were answered, as by a caller that lost its notes. */
  private boolean send(Caller caller, Message message) {
    boolean applied = caller.insist(message).applied();
    if (applied && caller.random().nextInt(5) == 0) {
      caller.next().write(message);
    }
    caller.readBack(caller.anyOf(message.request().accounts()));
    return applied;
  }

  /** Nothing acknowledges it, so the service has a lease in which to show it. */
  boolean sqlTransfer(Caller caller, JdbcTemplate sql, Duration lease) {
    String from = caller.anyOf(ids);
    String to = otherThan(from, caller);
    History.Call call = history.begin(List.of(from, to));
    var seen = new ArrayList<Seen>();
    List<String> transactions;
    try {
      transactions =
          sql.query(
              SQL_TRANSFER,
              (row, number) -> {
                long cents = Bodies.cents(row.getString("balance"));
                seen.add(Seen.state(row.getString("id"), row.getLong("version"), cents));
                return row.getString("log_position");
              },
              from,
              amount(someCents(caller)),
              from,
              to);
    } catch (BadSqlGrammarException mistake) {
      throw mistake;
    } catch (DataAccessException overdraftOrOutage) {
      return false;
    }
    call.committed(new Cause(Kind.SQL, transactions.get(0)), seen, lease);
    return true;
  }

  /** Takes an answer that shows every account, if one came. */
  boolean addsUp(Optional<List<Seen>> answer) {
    answer.ifPresent(
        accounts -> {
          if (accounts.stream().mapToLong(Seen::cents).sum() != TOTAL_CENTS) {
            history.noteImbalance(accounts);
          }
        });
    return answer.isPresent();
  }

  private String otherThan(String id, Caller caller) {
    return caller.anyOf(ids.stream().filter(other -> !other.equals(id)).toList());
  }

  private static long someCents(Caller caller) {
    return 1 + caller.random().nextLong(OPENING_CENTS / 3);
  }

  private String newName() {
    return prefix + "op-" + unique.incrementAndGet();
  }
}
