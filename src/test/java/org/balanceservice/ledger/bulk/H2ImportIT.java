package org.balanceservice.ledger.bulk;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.balanceservice.ledger.bulk.Imports.HEADER;
import static org.balanceservice.ledger.bulk.Imports.file;
import static org.balanceservice.ledger.bulk.Imports.send;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.http.HttpRequest.BodyPublishers;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import javax.sql.DataSource;
import org.balanceservice.testing.Answer;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.ServiceContext;
import org.balanceservice.testing.Setup;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Import and export on the embedded database, and the rules of the request itself. */
class H2ImportIT extends ImportPromises {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private ServiceContext service;

  @BeforeAll
  void start() {
    service = Setup.of().start();
    service.awaitHealthy();
  }

  @AfterAll
  void stop() {
    service.close();
  }

  @Override
  Api importer() {
    return service.api();
  }

  @Override
  Api other() {
    return service.api();
  }

  @Override
  ImportProgress progress() {
    return service.context().getBean(ImportProgress.class);
  }

  @Override
  Connection connect() throws SQLException {
    return service.context().getBean(DataSource.class).getConnection();
  }

  /** H2 repeats such an insert until the rival ends, and names no blocker. */
  @Override
  String blockedInserts() {
    return "select 1 from information_schema.sessions where executing_statement like 'insert into account (%'";
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "dryrun=true",
        "dryRun",
        "dryRun=yes",
        "exact=yes",
        "existing",
        "existing=keep",
        "existing=SKIP",
        "existing=skip&overwrite=true",
        "dryRun=false&dryRun=true",
        "decimalMark=dot",
        "idColumn=Balance"
      })
  void refusesAParameterThatItDoesNotUnderstand(String query) {
    Answer answer = send(importer(), "?" + query, file("typo-", 1, "1"));

    assertThat(answer.expect(400).code()).isEqualTo("invalid_parameter");
    other().get("typo-0").expect(404);
  }

  @Test
  void readsABodyThatCurlLabelsAsAFormInItsCharset() {
    String type = "application/x-www-form-urlencoded; charset=UTF-16LE";
    var body = BodyPublishers.ofString(file("form-", 1, "1"), UTF_16LE);

    importer().send("POST", "/admin/import?dryRun=false", type, body).expect(200);

    other().get("form-0").expect(200);
  }

  @Test
  void tellsAClientThatSendsALargeMultipartFormHowToSendTheFile() {
    var body = BodyPublishers.ofByteArray(new byte[20 << 20]);

    Answer answer =
        importer().send("POST", "/admin/import", "multipart/form-data; boundary=x", body);

    assertThat(answer.expect(415).body()).contains("--data-binary");
  }

  @Test
  void refusesMoreThanFiveMillionRows() {
    Answer answer = send(importer(), "", HEADER + "a,1\n".repeat(5_000_001));

    assertThat(answer.expect(413).body()).contains("5 million rows");
  }

  @Test
  void refusesTooManyBytesBeforeTheyAreSent() throws IOException {
    try (Socket upload = startUpload((512L << 20) + 1, "")) {
      assertThat(statusLine(upload)).contains("413");
    }
  }

  @Test
  void refusesASecondImportDuringAnUploadAndImportsNothingIfThatBreaksOff() throws IOException {
    try (Socket upload = startUpload(1000, HEADER + "cut-0,12")) {
      await().atMost(PATIENCE).until(() -> progress().stage() != null);
      assertThat(progress().stage().phase()).isEqualTo("receiving");
      assertThat(send(importer(), "", HEADER).expect(503).code()).isEqualTo("overloaded");

      upload.shutdownOutput();
      assertThat(statusLine(upload)).contains("400");
    }

    await().atMost(PATIENCE).until(() -> progress().stage() == null);
    assertThat(progress().last().outcome()).isEqualTo("rejected");
    send(importer(), "", HEADER).expect(200);
    assertThat(progress().last().outcome()).isEqualTo("imported");
    other().get("cut-0").expect(404);
  }

  @Test
  void exportsADamagedRowAsTextAndAnImportOfThatFileNamesIt() throws SQLException {
    execute(
        "insert into account (id, balance, currency) values ('=f(1)', 5, 'CNY'), ('odd', 7, '@X')");
    try {
      String export = importer().send("GET", "/admin/export").expect(200).body();

      assertThat(export)
          .containsPattern("\n'=f\\(1\\),5\\.0*,'CNY")
          .containsPattern("\n'odd,7\\.0*,'@X");
      assertThat(Imports.faults(send(importer(), "", export))).hasSize(2);
    } finally {
      execute("delete from account where id in ('=f(1)', 'odd')");
    }
  }

  private Socket startUpload(long length, String start) throws IOException {
    Socket socket = new Socket(importer().uri("/").getHost(), service.port());
    socket.setSoTimeout((int) PATIENCE.toMillis());
    String head = "POST /admin/import HTTP/1.1\r\nHost: localhost\r\nContent-Length: " + length;
    socket.getOutputStream().write((head + "\r\n\r\n" + start).getBytes(US_ASCII));
    return socket;
  }

  private static String statusLine(Socket socket) throws IOException {
    return new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII)).readLine();
  }
}
