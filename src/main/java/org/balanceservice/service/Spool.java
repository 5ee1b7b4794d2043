package org.balanceservice.service;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.balanceservice.account.Problem;
import org.balanceservice.account.Refusal;
import org.slf4j.LoggerFactory;

/**
 * A private temporary file between a client and the database, so that a slow client holds no
 * connection. The system removes it when it is closed, also by {@code kill -9}.
 */
final class Spool implements AutoCloseable {
  private final FileChannel file;

  Spool() throws IOException {
    file = FileChannel.open(Files.createTempFile("balance-", ".csv"), READ, WRITE, DELETE_ON_CLOSE);
  }

  OutputStream output() {
    return Channels.newOutputStream(file);
  }

  /** From the start of the file. One reader at a time. */
  InputStream input() throws IOException {
    return CloseShieldInputStream.wrap(Channels.newInputStream(file.position(0)));
  }

  long size() throws IOException {
    return file.size();
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  static Refusal failed(Exception cause) {
    LoggerFactory.getLogger(Spool.class).error("A temporary file failed", cause);
    return Problem.OVERLOADED.because(
        "The service can't use its temporary directory, which may be full.");
  }
}
