package org.balanceservice.db;

import com.google.common.collect.Lists;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.PreparedStatementCallback;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.RowMapper;

/**
 * Statements that go to the server together, and run in order in one transaction. It serves only a
 * group of writes, a beat and a load: {@code JdbcClient} would wait for each answer in turn, which
 * there costs more than the work.
 */
public final class RoundTrip {
  private record Step(String sql, List<@Nullable Object> parameters, RowCallbackHandler rows) {}

  private final Dialect dialect;
  private final JdbcTemplate jdbc;
  private final List<Step> steps = new ArrayList<>();

  RoundTrip(JdbcTemplate jdbc, Dialect dialect) {
    this.jdbc = jdbc;
    this.dialect = dialect;
  }

  public Dialect dialect() {
    return dialect;
  }

  public RoundTrip query(String sql, RowCallbackHandler rows, @Nullable Object... parameters) {
    steps.add(new Step(sql, Arrays.asList(parameters), rows));
    return this;
  }

  /** Adds a statement whose one parameter is an array of keys, as often as these take, in order. */
  public RoundTrip queryAny(String sql, Collection<?> keys, RowCallbackHandler rows) {
    List<String> sorted = keys.stream().map(Object::toString).distinct().sorted().toList();
    for (List<String> some : Lists.partition(sorted, dialect.maxKeys())) {
      query(sql, rows, (Object) some.toArray(String[]::new));
    }
    return this;
  }

  public RoundTrip update(String sql, @Nullable Object... parameters) {
    return query(sql, row -> {}, parameters);
  }

  /** Adds a query, runs the trip, and returns the query's rows. */
  public <T> List<T> list(String sql, RowMapper<T> mapper, @Nullable Object... parameters) {
    List<T> rows = new ArrayList<>();
    query(sql, row -> rows.add(mapper.mapRow(row, rows.size())), parameters).run();
    return rows;
  }

  public void run() {
    if (!steps.isEmpty()) {
      Lists.partition(steps, dialect.pipelines() ? steps.size() : 1).forEach(this::send);
    }
  }

  private void send(List<Step> together) {
    PreparedStatementCallback<Boolean> exchange =
        statement -> {
          int index = 1;
          for (Step step : together) {
            for (Object parameter : step.parameters) {
              statement.setObject(index++, parameter);
            }
          }
          boolean hasRows = statement.execute();
          for (Step step : together) {
            for (ResultSet rows = statement.getResultSet(); hasRows && rows.next(); ) {
              step.rows.processRow(rows);
            }
            hasRows = statement.getMoreResults();
          }
          return true;
        };
    jdbc.execute(String.join(";\n", Lists.transform(together, Step::sql)), exchange);
  }
}
