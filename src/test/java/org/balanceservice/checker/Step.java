package org.balanceservice.checker;

import com.google.common.collect.Sets;
import java.util.EnumSet;
import java.util.Set;

/** What a client may do next. */
enum Step {
  GET,
  BATCH,
  HISTORY,
  EXPORT,

  PUT,
  /** A PUT, and the same again with its key, to the next instance. */
  REPLAYED_PUT,
  /** A write to an id that never existed and that readers have been asking for. */
  CREATE,
  /** A write of zero, and a DELETE. */
  DELETE,
  /** A DELETE whose refusal reports the account's balance or version. */
  REFUSED_DELETE,

  TRANSFER,
  /** A transfer of more than the bank has, whose refusal reports what is available. */
  OVERDRAFT,
  /** A transfer by one UPDATE of two rows. */
  SQL_TRANSFER,
  HOLD,
  CAPTURE,
  VOID,
  /** A transfer whose leg takes a part of a hold. */
  DRAW,
  REVERSAL,
  /**
   * A POST of several transfers and a hold with a leg on it, the reversal of that, and a capture.
   */
  OPERATIONS,
  /** The same, all or none. */
  ATOMIC_OPERATIONS,
  /** A batch of all the bank's accounts. */
  BANK_BATCH,
  BANK_LISTING;

  static final Set<Step> OF_THE_BANK = Sets.immutableEnumSet(EnumSet.range(TRANSFER, BANK_LISTING));
}
