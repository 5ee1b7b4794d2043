package org.balanceservice.ledger.bulk;

/** Why a line of a file can't be imported. Lines count from 1, as an editor shows them. */
record Fault(long line, String cause) {}
