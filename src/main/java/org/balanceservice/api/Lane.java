package org.balanceservice.api;

/** Requests of one lane share a number of places, so a flood of them leaves room for the others. */
public enum Lane {
  READS,
  WRITES,
  BATCHES,
  /** A long answer holds its thread for as long as the caller takes to read it. */
  LISTS,
  /** The files of the console and the API page, which anyone may ask for. */
  PAGES,
  /** For requests that never wait, and must work in an overload. */
  NONE
}
