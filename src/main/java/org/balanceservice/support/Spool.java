package org.balanceservice.support;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import jakarta.servlet.http.HttpServletResponse;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Refusal;
import org.slf4j.LoggerFactory;
import org.springframework.http.ContentDisposition;
import org.springframework.http.HttpHeaders;

/**
 * A private temporary file between a client and the database, so that a slow client holds no
 * connection. The system removes it when it is closed, also by {@code kill -9}.
 */
public final class Spool implements AutoCloseable {
  /** Writes the content. It may close the stream, and must flush any writer of its own. */
  public interface Content {
    void writeTo(OutputStream file) throws IOException;
  }

  private final FileChannel file;

  private Spool(FileChannel file) {
    this.file = file;
  }

  /** A file with this content. If writing fails, nothing is left behind. */
  public static Spool of(Content content) {
    try {
      var spool =
          new Spool(
              FileChannel.open(
                  Files.createTempFile("balance-", ".csv"), READ, WRITE, DELETE_ON_CLOSE));
      try (var output =
          new BufferedOutputStream(
              CloseShieldOutputStream.wrap(Channels.newOutputStream(spool.file)))) {
        content.writeTo(output);
      } catch (IOException | RuntimeException e) {
        spool.close();
        throw e;
      }
      return spool;
    } catch (IOException | UncheckedIOException e) {
      throw failed(e);
    }
  }

  /** From the start of the file. One reader at a time. */
  public InputStream input() {
    try {
      return CloseShieldInputStream.wrap(Channels.newInputStream(file.position(0)));
    } catch (IOException e) {
      throw failed(e);
    }
  }

  public long size() throws IOException {
    return file.size();
  }

  /** Answers with the file as a CSV download. Its length lets a client tell if it was cut short. */
  public void sendTo(HttpServletResponse response, String fileName) throws IOException {
    response.setContentType("text/csv;charset=UTF-8");
    response.setContentLengthLong(size());
    response.setHeader(
        HttpHeaders.CONTENT_DISPOSITION,
        ContentDisposition.attachment().filename(fileName).build().toString());
    response.setHeader(HttpHeaders.CACHE_CONTROL, "no-store");
    input().transferTo(response.getOutputStream());
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(file);
  }

  /** What to tell a client when a temporary file can't be written or read. */
  public static Refusal failed(Exception cause) {
    LoggerFactory.getLogger(Spool.class).error("A temporary file failed", cause);
    return Problem.OVERLOADED.because(
        "The service can't use its temporary directory, which may be full.");
  }
}
