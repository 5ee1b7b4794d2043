package org.balanceservice.simulation;

/** Ports that take half of the freshness test out, to show that the checker notices. */
enum Sabotage {
  NONE,

  /** Redis puts the highest ticket on every value, so the horizon refuses nothing. */
  FORGED_TICKETS,

  /** Notices arrive empty and are still confirmed, so floors rise too late. */
  EMPTIED_NOTICES
}
