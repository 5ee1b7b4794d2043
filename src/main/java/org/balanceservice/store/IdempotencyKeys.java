package org.balanceservice.store;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.Balance;
import org.balanceservice.account.Kind;
import org.balanceservice.account.Money;
import org.balanceservice.account.Problem;
import org.balanceservice.account.Receipt;
import org.balanceservice.account.Write;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** The first answer to each key. A key commits with its change. */
@Component
public final class IdempotencyKeys {
  /** A day is promised. The extra hour covers a repeat that is sent at the last moment. */
  private static final Duration KEPT = Duration.ofHours(25);

  private static final int PRUNE_BATCH = 10_000;

  /** A remembered success. */
  record Answer(String scopedKey, String fingerprint, Kind kind, Balance balance) {
    Receipt replayFor(Write write) {
      Money money = balance.money();
      if (!fingerprint.equals(write.fingerprint())
          || (money != null && !write.allows(money.currency()))) {
        throw Problem.IDEMPOTENCY_KEY_REUSED.because(
            "This Idempotency-Key was used for another request to account " + write.id() + ".");
      }
      return new Receipt(kind, balance, true);
    }
  }

  private final JdbcTemplate writes;
  private final JdbcTemplate chores;

  IdempotencyKeys(Database database) {
    this.writes = database.jdbc(Pool.WRITES);
    this.chores = database.jdbc(Pool.CHORES);
  }

  /** Deletes a batch of old keys, and returns whether more may be waiting. */
  public boolean prune() {
    List<String> old =
        chores.query(
            "select scoped_key from idempotency_key where created_at < "
                + Sql.AGO
                + " order by created_at limit ?",
            (row, n) -> row.getString(1),
            KEPT.toMillis(),
            PRUNE_BATCH);
    if (!old.isEmpty()) {
      chores.update(
          "delete from idempotency_key where scoped_key = any(?) and created_at < " + Sql.AGO,
          old.toArray(String[]::new),
          KEPT.toMillis());
    }
    return old.size() == PRUNE_BATCH;
  }

  /** An id has no space, so the pair can't be mistaken for another. */
  static @Nullable String scopedKey(Write write) {
    String key = write.conditions().idempotencyKey();
    return key == null ? null : write.id().value() + " " + key;
  }

  Map<String, Answer> find(List<Write> group) {
    String[] keys =
        group.stream()
            .map(IdempotencyKeys::scopedKey)
            .filter(Objects::nonNull)
            .toArray(String[]::new);
    Map<String, Answer> answers = new HashMap<>();
    if (keys.length > 0) {
      writes
          .query(
              "select scoped_key, fingerprint, kind, version, balance, currency from idempotency_key where scoped_key = any(?)",
              (row, n) -> {
                String key = row.getString(1);
                AccountId id = new AccountId(key.substring(0, key.indexOf(' ')));
                return new Answer(
                    key, row.getString(2), Kind.ofLabel(row.getString(3)), Sql.balance(id, row));
              },
              (Object) keys)
          .forEach(answer -> answers.put(answer.scopedKey, answer));
    }
    return answers;
  }

  void save(List<Answer> answers) {
    if (answers.isEmpty()) {
      return;
    }
    writes.batchUpdate(
        "insert into idempotency_key (scoped_key, fingerprint, kind, version, balance, currency) values (?, ?, ?, ?, ?, ?)",
        answers,
        answers.size(),
        (insert, answer) -> {
          Money money = answer.balance.money();
          insert.setString(1, answer.scopedKey);
          insert.setString(2, answer.fingerprint);
          insert.setString(3, answer.kind.label());
          insert.setLong(4, answer.balance.version());
          insert.setBigDecimal(5, money == null ? null : money.amount());
          insert.setString(6, money == null ? null : money.currency().getCurrencyCode());
        });
  }
}
