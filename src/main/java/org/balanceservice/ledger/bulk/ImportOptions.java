package org.balanceservice.ledger.bulk;

import org.balanceservice.ledger.rules.Memo;

/** Whether to only report, whether existing accounts may change, and what history says of it. */
record ImportOptions(boolean dryRun, boolean overwrite, Memo memo) {}
