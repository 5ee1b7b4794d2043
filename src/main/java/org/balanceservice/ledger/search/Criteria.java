package org.balanceservice.ledger.search;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Metadata;
import org.jspecify.annotations.Nullable;

/** What a search asks for. {@code from} is inclusive and {@code to} exclusive. */
record Criteria(
    @Nullable String reverses,
    @Nullable String reference,
    Metadata.@Nullable Entry metadata,
    @Nullable AccountId account,
    @Nullable Instant from,
    @Nullable Instant to) {
  /** One at least, the most specific first. */
  List<Filter> filters() {
    List<Filter> given = Stream.of(Filter.values()).filter(this::has).toList();
    return given.isEmpty() ? List.of(Filter.PERIOD) : given;
  }

  /** The values for the filters' queries. */
  Map<String, @Nullable Object> parameters() {
    Map<String, @Nullable Object> values = new HashMap<>();
    values.put("reverses", reverses);
    values.put("reference", reference);
    values.put("key", metadata == null ? null : metadata.key());
    values.put("value", metadata == null ? null : metadata.value());
    values.put("account", account == null ? null : account.value());
    return values;
  }

  private boolean has(Filter filter) {
    return switch (filter) {
      case REVERSES -> reverses != null;
      case REFERENCE -> reference != null;
      case METADATA -> metadata != null;
      case ACCOUNT -> account != null;
      case PERIOD -> false;
    };
  }
}
