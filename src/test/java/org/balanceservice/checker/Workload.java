package org.balanceservice.checker;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;

/** Describes the clients of a run. By default they share eight new, busy accounts. */
public final class Workload {
  final List<Integer> ports;
  final List<Mix> clients = new ArrayList<>();
  int accounts = 8;
  String headers = "";
  long seed;
  JdbcTemplate sql;
  Duration lease;
  Runnable beforeEachStep = () -> {};

  private Workload(List<Integer> ports) {
    this.ports = ports;
  }

  /** A workload for the instances on these loopback ports. */
  public static Workload on(int... ports) {
    return new Workload(Arrays.stream(ports).boxed().toList());
  }

  /** Uses this many new accounts, chosen evenly, besides those of the bank. */
  public Workload accounts(int count) {
    accounts = count;
    return this;
  }

  /**
   * Adds clients. Each is a thread that calls one instance, and they are dealt to the instances in
   * turn.
   */
  public Workload clients(int count, Mix mix) {
    clients.addAll(Collections.nCopies(count, mix));
    return this;
  }

  public Workload key(String apiKey) {
    headers = "Authorization: Bearer " + apiKey + "\r\n";
    return this;
  }

  /** Where plain SQL goes, and the lease within which the service must show it. */
  public Workload database(DataSource database, Duration lease) {
    sql = new JdbcTemplate(database);
    this.lease = lease;
    return this;
  }

  /** Fixes each client's choices, though not how their requests interleave. */
  public Workload seed(long seed) {
    this.seed = seed;
    return this;
  }

  /** Each client runs this before each step, and so can be held back. */
  public Workload beforeEachStep(Runnable wait) {
    beforeEachStep = wait;
    return this;
  }

  /** Writes each account once, so that its value is known, and sets the clients going. */
  public Run start() {
    return new Run(this);
  }
}
