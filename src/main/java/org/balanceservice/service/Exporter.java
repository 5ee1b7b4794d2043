package org.balanceservice.service;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import org.balanceservice.account.Problem;
import org.balanceservice.csv.CsvWriter;
import org.balanceservice.store.BulkAccounts;
import org.springframework.stereotype.Component;

/** Writes one snapshot of all accounts to a file, and only then lets a client have it. */
@Component
public final class Exporter {
  /** Takes the finished file. */
  public interface Receiver {
    void receive(InputStream csv, long length) throws IOException;
  }

  /** A client can have the last byte, and ask again, before its previous turn has ended. */
  private static final Duration TURN_WAIT = Duration.ofSeconds(1);

  private final BulkAccounts accounts;
  private final Semaphore turn = new Semaphore(1);

  Exporter(BulkAccounts accounts) {
    this.accounts = accounts;
  }

  /** Only the receiver's failures are thrown as they are. */
  public void export(Receiver receiver) throws IOException {
    if (!Uninterruptibles.tryAcquireUninterruptibly(turn, TURN_WAIT)) {
      throw Problem.OVERLOADED.because("This instance is running another export.");
    }
    try (Spool spool = newSpool()) {
      fill(spool);
      receiver.receive(spool.input(), spool.size());
    } finally {
      turn.release();
    }
  }

  private static Spool newSpool() {
    try {
      return new Spool();
    } catch (IOException e) {
      throw Spool.failed(e);
    }
  }

  private void fill(Spool spool) {
    try {
      CsvWriter csv = new CsvWriter(spool.output());
      accounts.forEach(csv::write);
      csv.flush();
    } catch (IOException | UncheckedIOException e) {
      throw Spool.failed(e);
    }
  }
}
