package org.balanceservice.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.csv.Imports.HEADER;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvReaderTest {
  private final Faults faults = new Faults();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "accountId,balance,currency\n007,1234.50,USD",
        "\"accountId\",\"balance\",\"currency\"\r\n\"007\",\"1,234.50\",\"USD\"\r\n",
        "accountId,balance,currency\r007,1234.50,USD\r",
        "sep=;\nAccount ID;Balance;Currency\n007;1.234,50;usd\n",
        "CURRENCY\taccount_id\tBALANCE\n USD\t007\t1 234,5\n",
        "\"Q3\" balances, final\n,,\n\naccountId,balance,currency\n\n,,\n007,1234.5,USD\n , ,\n",
        " accountId , balance , currency \n \"007\" ,\u00a01234.50\u00a0,\" USD \"\n",
        ",accountId,balance,currency,\n,007,1234.50,USD,,\n",
        "name,accountId,balance,currency\n\"Doe,\nJ\",=\"007\",1234.50,USD\n",
        "accountId|balance|currency\n'007|1234.50|USD\n",
      })
  void readsAFileAsPeopleSaveItLikeACleanOne(String file) throws IOException {
    assertThat(read(file.getBytes(UTF_8)))
        .extracting(Row::write)
        .map(write -> write.id() + " " + write.amount() + " " + write.currency())
        .containsExactly("007 1234.5 USD");
    assertThat(faults.list()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void followsAByteOrderMark(String charset) throws IOException {
    assertThat(read(("\ufeff" + HEADER + "a,1").getBytes(Charset.forName(charset)))).hasSize(1);
    assertThat(faults.list()).isEmpty();
  }

  static Stream<Arguments> damagedFiles() {
    return Stream.of(
        arguments("", 1, "empty"),
        arguments("\na,1\nb,2", 2, "starts with 'a,1'"),
        arguments("x".repeat(2_000_000), 1, "not CSV text"),
        arguments("a,1\naccountId,balance\nb,2", 1, "above the header on line 2"),
        arguments("a;1.000\naccountId;balance", 1, "above the header"),
        arguments("Title\naccountId,balance,Balance\na,1,2", 2, "'Balance' is named twice"),
        arguments("accountId,balance,curency\na,1,USD", 1, "'curency' is not known"),
        arguments("accountId,balance\na,1,234.00", 2, "3 cells and the header has 2"),
        arguments("accountId,balance,\na,1,234.00", 2, "column 3, which has no name"),
        arguments("accountId,currency,balance,note\na,USD,1,234.00,", 2, "5 cells"),
        arguments(HEADER + "a,1,234.00", 2, "not an ISO 4217"),
        arguments(HEADER + "1.23457E+17,1", 2, "spreadsheet shortened"),
        arguments(HEADER + "=1+1,1", 2, "not an account id"),
        arguments(HEADER + ",1", 2, "id is empty"),
        arguments(HEADER + "a", 2, "balance is empty"),
        arguments(HEADER + "a,-1", 2, "never negative"),
        arguments(HEADER + "a,1\nb,\"2\nc,3\n", 3, "quote is not closed"),
        arguments(HEADER + "a,\"" + "1\n".repeat(600_000) + "\"", 2, "million characters"),
        arguments("T\r\n\r\nn,accountId,balance,currency\r\n\"x\r\ny\",a,1\r\n\r\n,b,?", 7, "'?'"));
  }

  @ParameterizedTest(name = "{2}")
  @MethodSource("damagedFiles")
  void namesTheLineAndCauseOfDamage(String file, int line, String cause) throws IOException {
    read(file.getBytes(UTF_8));

    assertThat(faults.list()).extracting(Fault::line).containsExactly((long) line);
    assertThat(faults.list().get(0).cause()).contains(cause);
  }

  @Test
  void stopsAtTheTwentiethFault() throws IOException {
    assertThat(read((HEADER + "a,x\n".repeat(20) + "b,1").getBytes(UTF_8))).isEmpty();
    assertThat(faults.list()).hasSize(20);
  }

  @Test
  void countsRowsWithoutTheHeaderOrEmptyOnes() throws IOException {
    assertThat(open((HEADER + "a,1\n\n,,\nb,x\n").getBytes(UTF_8)).skip(10)).isEqualTo(2);
  }

  private List<Row> read(byte[] file) throws IOException {
    return open(file).next(100);
  }

  private CsvReader open(byte[] file) throws IOException {
    return new CsvReader(new ByteArrayInputStream(file), UTF_8, faults);
  }
}
