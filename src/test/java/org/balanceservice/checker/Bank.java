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

  private record Payment(String id, String from, String to, long cents) {}

  final String prefix;
  final List<String> ids;

  private final History history;
  private final AtomicLong unique = new AtomicLong();

  /**
   * Each hold is offered to two legs, one capture and one void, which race each other and its
   * expiry.
   */
  private final Deque<Hold> toCapture = new ConcurrentLinkedDeque<>();

  private final Deque<Hold> toVoid = new ConcurrentLinkedDeque<>();
  private final Deque<Hold> toDraw = new ConcurrentLinkedDeque<>();

  /** Each payment is offered to three reversals, which race each other. */
  private final Deque<Payment> toReverse = new ConcurrentLinkedDeque<>();

  Bank(History history, String prefix) {
    this.history = history;
    this.prefix = prefix;
    ids = IntStream.range(0, ACCOUNTS).mapToObj(i -> prefix + i).toList();
  }

  boolean transfer(Caller caller) {
    int legs = 1 + caller.random().nextInt(MOST_LEGS);
    if (legs > 1) {
      return send(caller, transfer(caller, legs, 0));
    }
    String from = caller.anyOf(ids);
    return pay(
        caller, new Payment(newName(), from, otherThan(from, caller), someCents(caller)), null);
  }

  boolean draw(Caller caller) {
    Hold hold = toDraw.poll();
    return hold != null && pay(caller, partOf(hold, caller), hold);
  }

  boolean reversal(Caller caller) {
    Payment payment = toReverse.poll();
    return payment != null && send(caller, reversal(caller, payment));
  }

  private boolean pay(Caller caller, Payment payment, Hold hold) {
    boolean paid = send(caller, paying(payment, hold));
    for (int i = 0; paid && i < 3; i++) {
      toReverse.push(payment);
    }
    return paid;
  }

  private Payment partOf(Hold hold, Caller caller) {
    long cents = 1 + caller.random().nextLong(hold.cents) * 2 / 3;
    return new Payment(newName(), hold.account, otherThan(hold.account, caller), cents);
  }

  /** From the hold, if there is one. */
  private Message paying(Payment payment, Hold hold) {
    String leg =
        hold == null
            ? leg("from", payment.from, payment.to, payment.cents)
            : leg("hold", hold.id, payment.to, payment.cents);
    Effect debit =
        hold == null
            ? new Adds(payment.from, -payment.cents, 0)
            : new Effect.Draws(payment.from, payment.cents, hold.id);
    List<Effect> effects = List.of(debit, new Adds(payment.to, payment.cents, 0));
    return transferring(payment.id, "{\"legs\":[" + leg + "]}", effects);
  }

  private Message reversal(Caller caller, Payment paid) {
    long cents = caller.random().nextInt(3) == 0 ? 0 : 1 + caller.random().nextLong(paid.cents);
    String legs = cents == 0 ? "" : ",\"legs\":[" + leg("from", paid.to, paid.from, cents) + "]";
    return transferring(
        newName(),
        "{\"reverses\":\"%s\"%s}".formatted(paid.id, legs),
        List.of(
            new Effect.Reverses(paid.to, true, cents, paid.id, paid.cents),
            new Effect.Reverses(paid.from, false, cents, paid.id, paid.cents)));
  }

  private static String leg(String kind, String source, String to, long cents) {
    return "{\"%s\":\"%s\",\"to\":\"%s\",\"amount\":\"%s\"}"
        .formatted(kind, source, to, amount(cents));
  }

  boolean overdraft(Caller caller) {
    return !send(caller, transfer(caller, 1, TOTAL_CENTS));
  }

  /**
   * The leg on the hold, its reversal and the capture can succeed only if the operations keep their
   * order.
   */
  boolean operations(Caller caller, boolean atomic) {
    var hold = new Hold(newName(), caller.anyOf(ids), someCents(caller));
    Payment step = partOf(hold, caller);
    List<Message> operations =
        List.of(
            transfer(caller, 1, 0),
            placing(caller, hold),
            transfer(caller, 2, 0),
            paying(step, hold),
            reversal(caller, step),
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
      legs.add(leg("from", from, to, cents));
      net.merge(from, -cents, Long::sum);
      net.merge(to, cents, Long::sum);
    }
    List<Effect> effects =
        net.keySet().stream().<Effect>map(id -> new Adds(id, net.get(id), 0)).toList();
    return transferring(newName(), legs.toString(), effects);
  }

  private Message transferring(String id, String body, List<Effect> effects) {
    Request request = history.request(new Cause(Kind.TRANSFER, id), effects);
    Function<String, List<Seen>> receipt = json -> Bodies.balances(request.accounts(), json);
    return new Message(request, "PUT", "/transfers/" + id, "", body, receipt);
  }

  boolean hold(Caller caller) {
    var hold = new Hold(newName(), caller.anyOf(ids), someCents(caller));
    boolean placed = send(caller, placing(caller, hold));
    if (placed) {
      toCapture.push(hold);
      toVoid.push(hold);
      toDraw.push(hold);
      toDraw.push(hold);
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
    long cents = 1 + caller.random().nextLong(hold.cents) / 2;
    String to = otherThan(hold.account, caller);
    String json = "{\"amount\":\"%s\",\"to\":\"%s\"}".formatted(amount(cents), to);
    var debit = new Effect.Ends(hold.account, cents);
    return onHold(Kind.CAPTURE, hold, "/capture", json, debit, new Adds(to, cents, 0));
  }

  boolean voidHold(Caller caller) {
    Hold hold = toVoid.poll();
    return hold != null
        && send(caller, onHold(Kind.VOID, hold, "/void", "", new Effect.Ends(hold.account, 0)));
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
