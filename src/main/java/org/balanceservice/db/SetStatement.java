package org.balanceservice.db;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes any number of rows by one statement, which gets an array for each column. */
public final class SetStatement<T> {
  private final RoundTrip trip;
  private final String table;
  private final Collection<T> items;
  private final List<String> names = new ArrayList<>();
  private final List<String> values = new ArrayList<>();
  private final List<@Nullable Object> shared = new ArrayList<>();
  private final List<Object> arrays = new ArrayList<>();

  public SetStatement(RoundTrip trip, String table, Collection<T> items) {
    this.trip = trip;
    this.table = table;
    this.items = items;
  }

  public SetStatement<T> text(String name, Function<T, @Nullable Object> value) {
    return column(name, "varchar", value);
  }

  public SetStatement<T> amount(String name, Function<T, @Nullable BigDecimal> value) {
    return column(name, trip.dialect().amountType(), value::apply);
  }

  public SetStatement<T> time(String name, Function<T, Instant> value) {
    return column(name, "timestamp with time zone", value::apply);
  }

  /**
   * Each value travels as its text, and is cast to the type. One that all rows share travels once,
   * beside an empty array. The first column is always whole, and gives the number of rows.
   */
  public SetStatement<T> column(String name, String type, Function<T, @Nullable Object> value) {
    if (items.isEmpty()) {
      return this;
    }
    List<@Nullable Object> cells = new ArrayList<>(items.size());
    items.forEach(item -> cells.add(value.apply(item)));
    boolean alike = !names.isEmpty() && Collections.frequency(cells, cells.get(0)) == cells.size();
    names.add(name);
    values.add(
        "coalesce(cast(u."
            + name
            + " as "
            + type
            + "), (select cast(cast(? as varchar) as "
            + type
            + "))) as "
            + name);
    shared.add(alike ? textOf(cells.get(0)) : null);
    arrays.add(
        alike ? new String[0] : cells.stream().map(SetStatement::textOf).toArray(String[]::new));
    return this;
  }

  private static @Nullable String textOf(@Nullable Object cell) {
    return cell instanceof BigDecimal amount
        ? amount.toPlainString()
        : Objects.toString(cell, null);
  }

  public void insert() {
    add(
        rows ->
            "insert into " + table + " (" + String.join(", ", names) + ") select * from " + rows);
  }

  /** Sets the other columns of the rows that the column {@code id} names. */
  public void update() {
    StringJoiner assignments = new StringJoiner(", ");
    names.stream()
        .filter(name -> !name.equals("id"))
        .forEach(name -> assignments.add(name + " = r." + name));
    add(rows -> trip.dialect().updateFrom(table, rows, assignments.toString()));
  }

  /** Deletes the rows that the column {@code id} names. */
  public void delete() {
    add(rows -> "delete from " + table + " where id in (select id from " + rows + ")");
  }

  private void add(UnaryOperator<String> statement) {
    if (!items.isEmpty()) {
      Dialect dialect = trip.dialect();
      String rows = "select " + String.join(", ", values) + " from " + dialect.tableOfArrays(names);
      trip.update(
          dialect.writeExactly(table, names, rows, statement),
          Stream.concat(shared.stream(), arrays.stream()).toArray());
    }
  }
}
