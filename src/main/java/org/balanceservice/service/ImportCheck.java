package org.balanceservice.service;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Currency;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.Balance;
import org.balanceservice.account.Money;
import org.balanceservice.account.Refusal;
import org.balanceservice.csv.CsvReader;
import org.balanceservice.csv.Faults;
import org.balanceservice.csv.Ids;
import org.balanceservice.csv.Row;
import org.balanceservice.store.ImportTable;
import org.balanceservice.store.ImportTable.Effect;
import org.balanceservice.store.ImportTable.Repeat;
import org.balanceservice.store.ImportTable.Staged;

/** Compares each row of a file with its account, by the rules of a PUT, and stages the outcome. */
final class ImportCheck {
  private static final int BATCH = 512;

  private final Importer.Options options;
  private final Currency defaultCurrency;
  private final Faults faults;
  private final Multiset<Effect> effects = EnumMultiset.create(Effect.class);
  private final Map<String, BigDecimal> totals = new TreeMap<>();

  ImportCheck(Importer.Options options, Currency defaultCurrency, Faults faults) {
    this.options = options;
    this.defaultCurrency = defaultCurrency;
    this.faults = faults;
  }

  /** The report holds only if no fault was noted. */
  ImportReport run(CsvReader file, ImportTable table, LongConsumer progress) {
    for (List<Row> rows = file.next(BATCH); !rows.isEmpty(); rows = file.next(BATCH)) {
      table.add(decide(rows, table.current(rows.stream().map(row -> row.write().id()).toList())));
      progress.accept(effects.size());
    }
    for (Repeat repeat : table.seal(Faults.LIMIT)) {
      faults.add(
          repeat.line(),
          "Account %s is repeated: it is also on line %d."
              .formatted(repeat.id(), repeat.firstLine()));
    }
    return new ImportReport(
        options.dryRun(),
        effects.size(),
        effects.count(Effect.CREATE),
        effects.count(Effect.UPDATE),
        effects.count(Effect.NONE),
        Maps.transformValues(totals, BigDecimal::toPlainString));
  }

  private List<Staged> decide(List<Row> rows, Map<AccountId, Balance> states) {
    List<Staged> staged = new ArrayList<>(rows.size());
    for (Row row : rows) {
      try {
        staged.add(decide(row, Objects.requireNonNull(states.get(row.write().id()))));
      } catch (Refusal refusal) {
        faults.add(row.line(), refusal.detail());
      }
    }
    return staged;
  }

  private Staged decide(Row row, Balance before) {
    Balance after = row.write().applyTo(before, defaultCurrency).after();
    Money held = before.money();
    Money given = Objects.requireNonNull(after.money());
    Effect effect = held == null ? Effect.CREATE : held.equals(given) ? Effect.NONE : Effect.UPDATE;
    if (held == null) {
      Ids.doubt(after.id()).ifPresent(cause -> faults.add(row.line(), cause));
    } else if (effect == Effect.UPDATE && !options.overwrite()) {
      faults.add(
          row.line(),
          "Account %s holds %s, not %s. To change it, import with overwrite=true."
              .formatted(after.id(), held.text(), given.text()));
    }
    effects.add(effect);
    totals.merge(given.currency().getCurrencyCode(), given.amount(), BigDecimal::add);
    return new Staged(row.line(), effect, after);
  }
}
