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
    @Schema(description = "With existing=skip, the accounts that were there")
        @JsonInclude(Include.NON_NULL)
        @Nullable Long skipped,
    Map<String, String> totals,
    @Schema(description = "The file's columns that were not read") @JsonInclude(Include.NON_EMPTY)
        @Nullable List<String> ignoredColumns,
    @Schema(description = "How many skipped accounts differ from their rows")
        @JsonInclude(Include.NON_NULL)
        @Nullable Long differenceCount,
    @Schema(description = "The first 100 of those, in the file's order")
        @JsonInclude(Include.NON_NULL)
        @Nullable List<Differences.Difference> differences) {}
