package org.balanceservice.ledger.search;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Lists the transfers that pass one filter and lie in the period, newest first. A transfer's place
 * in a list never changes, so pages miss none.
 */
@Component
record TransferIndexes(JdbcClient sql, AccountTransfers ofAccount) {
  private static final Instant END_OF_TIME = Instant.parse("9999-12-31T00:00:00Z");

  /** The index ends at the time, which a transaction's transfers share, so that is taken whole. */
  private static final String BY_TIME =
      """
      select id from (
        select %1$s as id, made_at, ordinal from %2$s and made_at >= :from and made_at <= :time
          and (made_at < :time or ordinal < :ordinal or (ordinal = :ordinal and %1$s < :id))
        order by %3$s made_at desc fetch first (:limit) rows with ties) t
      order by made_at desc, ordinal desc, id desc limit :limit""";

  /** A list goes on with the transfers below this. */
  private record Place(OffsetDateTime time, int ordinal, String id) {}

  /** Up to {@code limit} ids, from the one behind {@code after} on. */
  List<String> list(Filter filter, Criteria criteria, @Nullable String after, int limit) {
    Function<String, List<String>> run =
        query ->
            sql.sql(query)
                .params(criteria.parameters())
                .params(timeRange(criteria, after))
                .param("limit", limit)
                .query((row, n) -> row.getString(1))
                .list();
    return switch (filter) {
      case ACCOUNT -> ofAccount.list(criteria, after, limit);
      case REVERSES -> run.apply(ofLegs("reverses = :reverses", "reverses desc,"));
      case REFERENCE -> run.apply(ofLegs("reference = :reference", "reference desc,"));
      case PERIOD -> run.apply(ofLegs("ordinal is not null", ""));
      case METADATA ->
          run.apply(
              BY_TIME.formatted(
                  "owner_id",
                  "ledger_metadata where content = :value and name = :key and owner_kind = 'transfer'",
                  "content desc, name desc, owner_kind desc,"));
    };
  }

  /** H2 uses an index for an order only if that order begins as the index does. */
  private static String ofLegs(String condition, String startOfOrder) {
    return BY_TIME.formatted("transfer_id", "transfer_leg where " + condition, startOfOrder);
  }

  private Map<String, Object> timeRange(Criteria criteria, @Nullable String after) {
    Place end = new Place(stored(Objects.requireNonNullElse(criteria.to(), END_OF_TIME)), 0, "");
    if (after != null) {
      Place last =
          sql.sql(
                  "select made_at, ordinal, transfer_id from transfer_leg where transfer_id = ? and leg = 1")
              .param(after)
              .query(
                  (row, n) ->
                      new Place(row.getObject(1, OffsetDateTime.class), row.getInt(2), after))
              .optional()
              .orElseThrow(TransferSearch::badCursor);
      end = last.time.isBefore(end.time) ? last : end;
    }
    OffsetDateTime from = stored(Objects.requireNonNullElse(criteria.from(), Instant.EPOCH));
    return Map.of("from", from, "time", end.time, "ordinal", end.ordinal, "id", end.id);
  }

  /** Rounded up to a microsecond, where the driver would round to the nearest. */
  private static OffsetDateTime stored(Instant time) {
    return time.plusNanos(999).truncatedTo(ChronoUnit.MICROS).atOffset(ZoneOffset.UTC);
  }
}
