package org.balanceservice.checker;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.balanceservice.testing.Unchecked;

/** A workload in progress. */
public final class Run implements AutoCloseable {
  private static final int BATCH_SIZE = 5;
  private static final Duration LONGEST_REQUEST = Duration.ofMinutes(1);

  private final Workload workload;
  private final History history = new History();
  private final Traffic total = Traffic.total();
  private final Map<Integer, Traffic> byPort = new HashMap<>();
  private final Registers registers;
  private final Bank bank;

  /** The registers, and the bank's accounts if a client uses the bank. */
  private final List<String> opened = new ArrayList<>();

  private final Set<Step> yetToSucceed = ConcurrentHashMap.newKeySet();
  private final List<RecordingClient> connections = new ArrayList<>();
  private final List<CompletableFuture<Void>> clients = new ArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private volatile boolean stopped;

  Run(Workload workload) {
    this.workload = workload;
    workload.ports.forEach(port -> byPort.put(port, total.part()));
    workload.clients.forEach(mix -> yetToSucceed.addAll(mix.steps));
    String prefix = UUID.randomUUID().toString().substring(0, 8) + "-";
    registers =
        new Registers(history, prefix, workload.accounts, yetToSucceed.contains(Step.CREATE));
    bank = new Bank(history, prefix + "bank-");
    var seeds = new SplittableRandom(workload.seed);
    openAccounts(new Caller(Mix.WRITES, seeds, connect(0), connect(1)));
    for (int i = 0; i < workload.clients.size(); i++) {
      var caller = new Caller(workload.clients.get(i), seeds.split(), connect(i), connect(i + 1));
      clients.add(CompletableFuture.runAsync(() -> repeatSteps(caller), threads));
    }
  }

  public History history() {
    return history;
  }

  /** The requests so far, to all instances. */
  public Traffic traffic() {
    return total;
  }

  public Traffic traffic(int port) {
    return byPort.get(port);
  }

  /** The kinds of step that have not once done what they are for. */
  public List<String> yetToSucceed() {
    return yetToSucceed.stream().map(Step::name).toList();
  }

  /** Throws what a client threw, if one did. */
  public void requireNoFailure() {
    clients.stream().filter(CompletableFuture::isDone).forEach(CompletableFuture::join);
  }

  /** Lets each client finish its request, and returns the history. Fails if one hangs or threw. */
  public History stop() {
    stopped = true;
    try {
      var all = CompletableFuture.allOf(clients.toArray(CompletableFuture[]::new));
      Unchecked.run(() -> all.get(LONGEST_REQUEST.toSeconds(), TimeUnit.SECONDS));
      return history;
    } finally {
      close();
    }
  }

  /** Breaks off whatever is still running. */
  @Override
  public void close() {
    stopped = true;
    connections.forEach(RecordingClient::close);
    threads.shutdownNow();
  }

  private RecordingClient connect(int turn) {
    int port = workload.ports.get(turn % workload.ports.size());
    var connection = new KeepAliveConnection(port, workload.headers);
    var client = new RecordingClient(connection, byPort.get(port), history);
    connections.add(client);
    return client;
  }

  private void openAccounts(Caller opener) {
    registers.open(opener);
    opened.addAll(registers.ids);
    if (!Collections.disjoint(yetToSucceed, Step.OF_THE_BANK)) {
      bank.ids.forEach(id -> registers.open(opener, id, Bank.OPENING_CENTS));
      opened.addAll(bank.ids);
    }
  }

  private void repeatSteps(Caller caller) {
    while (!stopped) {
      workload.beforeEachStep.run();
      Step step = caller.anyOf(caller.mix().steps);
      if (take(step, caller)) {
        yetToSucceed.remove(step);
      }
      if (!caller.mix().pause.isZero()) {
        Unchecked.sleep(caller.mix().pause);
      }
    }
  }

  private boolean take(Step step, Caller caller) {
    RecordingClient own = caller.own();
    return switch (step) {
      case GET -> own.get(anyIds(caller, caller.mix().pipeline).toList());
      case BATCH -> own.batch(anyIds(caller, BATCH_SIZE).distinct().toList()).isPresent();
      case HISTORY -> own.history(caller.anyOf(opened)).isPresent();
      case EXPORT -> own.export(opened).isPresent();
      case PUT -> registers.put(caller);
      case REPLAYED_PUT -> registers.replayedPut(caller);
      case CREATE -> registers.create(caller);
      case DELETE -> registers.delete(caller);
      case REFUSED_DELETE -> registers.refusedDelete(caller);
      case TRANSFER -> bank.transfer(caller);
      case OVERDRAFT -> bank.overdraft(caller);
      case SQL_TRANSFER -> bank.sqlTransfer(caller, workload.sql, workload.lease);
      case OPERATIONS -> bank.operations(caller, false);
      case ATOMIC_OPERATIONS -> bank.operations(caller, true);
      case HOLD -> bank.hold(caller);
      case CAPTURE -> bank.capture(caller);
      case VOID -> bank.voidHold(caller);
      case DRAW -> bank.draw(caller);
      case REVERSAL -> bank.reversal(caller);
      case BANK_BATCH -> bank.addsUp(own.batch(bank.ids));
      case BANK_LISTING -> bank.addsUp(own.list(bank.prefix, bank.ids));
    };
  }

  private Stream<String> anyIds(Caller caller, int count) {
    return Stream.generate(() -> anyId(caller)).limit(count);
  }

  private String anyId(Caller caller) {
    int place = caller.random().nextInt(opened.size() + registers.newcomers.size());
    return place < opened.size()
        ? opened.get(place)
        : registers.newcomers.get(place - opened.size());
  }
}
