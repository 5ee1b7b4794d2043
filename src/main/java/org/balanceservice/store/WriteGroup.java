package org.balanceservice.store;

import java.util.ArrayList;
import java.util.Currency;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.AccountSink.Accepted;
import org.balanceservice.account.AccountSink.Busy;
import org.balanceservice.account.AccountSink.Commit;
import org.balanceservice.account.AccountSink.Refused;
import org.balanceservice.account.AccountSink.Result;
import org.balanceservice.account.Balance;
import org.balanceservice.account.Change;
import org.balanceservice.account.Receipt;
import org.balanceservice.account.Refusal;
import org.balanceservice.account.Write;
import org.balanceservice.store.AccountTable.Applied;
import org.balanceservice.store.IdempotencyKeys.Answer;

/** One transaction: locks the accounts, decides each write in turn, and stores the outcome. */
final class WriteGroup {
  private final AccountTable table;
  private final IdempotencyKeys keys;
  private final Currency defaultCurrency;

  private final Map<AccountId, Balance> states = new HashMap<>();
  private final Map<String, Answer> answers = new HashMap<>();
  private final List<Applied> applied = new ArrayList<>();
  private final List<Answer> newAnswers = new ArrayList<>();

  WriteGroup(AccountTable table, IdempotencyKeys keys, Currency defaultCurrency) {
    this.table = table;
    this.keys = keys;
    this.defaultCurrency = defaultCurrency;
  }

  Commit run(List<Write> writes, Locking locking) {
    Map<AccountId, Balance> before =
        table.lock(writes.stream().map(Write::id).distinct().toList(), locking);
    states.putAll(before);
    // Read under the locks, so that a copy that another instance was writing has committed by now.
    answers.putAll(keys.find(writes));
    List<Result> results = writes.stream().map(this::decide).toList();
    var changed = table.store(before, applied);
    keys.save(newAnswers);
    return new Commit(results, changed, reported(results));
  }

  private Result decide(Write write) {
    Balance current = states.get(write.id());
    if (current == null) {
      return new Busy();
    }
    String key = IdempotencyKeys.scopedKey(write);
    try {
      Answer earlier = key == null ? null : answers.get(key);
      if (earlier != null) {
        return new Accepted(earlier.replayFor(write));
      }
      Write.Step step = write.applyTo(current, defaultCurrency);
      states.put(write.id(), step.after());
      applied.add(new Applied(write, step));
      if (key != null) {
        Answer answer = new Answer(key, write.fingerprint(), step.kind(), step.after());
        answers.put(key, answer);
        newAnswers.add(answer);
      }
      return new Accepted(new Receipt(step.kind(), step.after(), false));
    } catch (Refusal refusal) {
      return new Refused(refusal);
    }
  }

  /** An absent account can't be locked, so a replay may tell of a version above the one seen. */
  private List<Change> reported(List<Result> results) {
    Map<AccountId, Long> versions = new HashMap<>();
    states.forEach((id, state) -> versions.put(id, state.version()));
    for (Result result : results) {
      if (result instanceof Accepted accepted) {
        versions.merge(
            accepted.receipt().balance().id(), accepted.receipt().balance().version(), Math::max);
      }
    }
    return versions.entrySet().stream()
        .filter(entry -> entry.getValue() > 0)
        .map(entry -> new Change(entry.getKey(), entry.getValue()))
        .toList();
  }
}
