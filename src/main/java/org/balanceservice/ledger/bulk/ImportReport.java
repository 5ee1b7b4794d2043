package org.balanceservice.ledger.bulk;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What an import did or, in a dry run, would do. The totals are of all rows, by currency. */
record ImportReport(
    boolean dryRun,
    long rows,
    long created,
    long updated,
    long unchanged,
    Map<String, String> totals,
    @Schema(description = "The file's columns that were not read") @JsonInclude(Include.NON_EMPTY)
        @Nullable List<String> ignoredColumns) {}
