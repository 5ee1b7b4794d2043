package org.balanceservice.db;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Any number of rows as one array for each column, so that one fixed statement writes them all. It
 * fails unless each is stored as given.
 */
public final class Rows<T> {
  private final Collection<T> items;
  private final List<String> names = new ArrayList<>();
  private final List<String> values = new ArrayList<>();
  private final List<Object> arrays = new ArrayList<>();

  public Rows(Collection<T> items) {
    this.items = items;
  }

  public Rows<T> text(String name, Function<T, @Nullable Object> value) {
    return column(name, "varchar", value);
  }

  public Rows<T> time(String name, Function<T, Instant> value) {
    return column(name, "timestamp with time zone", value::apply);
  }

  /** Each value travels as its text, and is cast to the type. */
  public Rows<T> column(String name, String type, Function<T, @Nullable Object> value) {
    @Nullable String[] texts = new String[items.size()];
    int i = 0;
    for (T item : items) {
      Object cell = value.apply(item);
      texts[i++] =
          cell instanceof BigDecimal amount ? amount.toPlainString() : Objects.toString(cell, null);
    }
    names.add(name);
    values.add("cast(u." + name + " as " + type + ") as " + name);
    arrays.add(texts);
    return this;
  }

  public RoundTrip insertInto(String table, RoundTrip trip) {
    String insert = "insert into " + table + " (" + String.join(", ", names) + ") select * from ";
    return write(table, trip, rows -> insert + rows);
  }

  /** Sets the other columns of the rows that the column {@code id} names. */
  public RoundTrip update(String table, RoundTrip trip) {
    StringJoiner assignments = new StringJoiner(", ");
    names.stream()
        .filter(name -> !name.equals("id"))
        .forEach(name -> assignments.add(name + " = r." + name));
    return write(
        table, trip, rows -> trip.dialect().updateFrom(table, rows, assignments.toString()));
  }

  /** Deletes the rows that the column {@code id} names. */
  public RoundTrip deleteFrom(String table, RoundTrip trip) {
    return write(
        table, trip, rows -> "delete from " + table + " where id in (select id from " + rows + ")");
  }

  private RoundTrip write(String table, RoundTrip trip, UnaryOperator<String> statement) {
    return items.isEmpty()
        ? trip
        : trip.update(
            trip.dialect().writeExactly(table, names, select(trip.dialect()), statement),
            arrays.toArray());
  }

  private String select(Dialect dialect) {
    return "select " + String.join(", ", values) + " from " + dialect.tableOfArrays(names);
  }
}
