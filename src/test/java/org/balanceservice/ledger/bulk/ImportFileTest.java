package org.balanceservice.ledger.bulk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.ledger.bulk.Imports.HEADER;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.balanceservice.support.Spool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ImportFileTest {
  private final Faults faults = new Faults();
  private final List<Row> rows = new ArrayList<>();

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
    read(file.getBytes(UTF_8));

    assertThat(rows)
        .map(row -> row.id() + " " + row.balance() + " " + row.currency())
        .containsExactly("007 1234.5 USD");
    assertThat(faults.first()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void followsAByteOrderMark(String charset) throws IOException {
    read(("\ufeff" + HEADER + "a,1,").getBytes(Charset.forName(charset)));

    assertThat(rows).hasSize(1);
    assertThat(faults.first()).isEmpty();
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
        arguments(",accountId,balance\na,1,234.00", 2, "Name that column"),
        arguments("accountId,balance\n1,a,5", 2, "If the first cell is a row number"),
        arguments("accountId,balance,currency,ccy\na,1,,USD", 2, "holds the currency 'USD'"),
        arguments("accountId,currency,balance,note\na,USD,1,234.00,", 2, "5 cells"),
        arguments("accountId,balance,creditLimit\na,1,234.00,", 2, "4 cells"),
        arguments(HEADER + "al,5.00,USD\nbob,12", 3, "may be cut short"),
        arguments(HEADER + "bob,12", 2, "ends before its 'currency' cell"),
        arguments("accountId,balance,frozen\na,1,true\nb,1", 3, "before its 'frozen' cell"),
        arguments("accountId,balance,frozen\na,1,maybe", 2, "true or false"),
        arguments("accountId,balance,note,currency\ns1,1,234.00,", 2, "'1,234.00' may have been"),
        arguments("accountId,currency,balance,note\na,EUR,5,ok\nb,EUR,12,50", 3, "split"),
        arguments("currency,balance,accountId,note\nUSD,1,234.00,alice", 2, "split"),
        arguments("accountId,balance,note,currency\ns1,1,234.00-,", 2, "split"),
        arguments("accountId,balance\na,(-5)", 2, "not an amount"),
        arguments("accountId,balance,creditLimit\na,1,234.00", 2, "split"),
        arguments(
            "account_id\tbalance\tcurrency\tnote\nq1\t10\tEUR\t\"VIP\nq2\t20\tEUR\tok\nq3\t30\tEUR\tTV 55\"",
            2,
            "runs over 3 lines"),
        arguments("note\taccountId\tbalance\tcurrency\n\"a\tq1\t1\t\nb\"\tq2\t2\t", 2, "2 lines"),
        arguments("user_id,amount\na,1", 1, "idColumn= and balanceColumn="),
        arguments("PK\3\4\24\0\6\0[Content_Types].xml", 1, "save the sheet as CSV"),
        arguments(HEADER + "a,1,234.00", 2, "not a known currency"),
        arguments(HEADER + "\"1,23457E+17\",1,", 2, "spreadsheet shortened"),
        arguments(HEADER + "=SUM(A1:A2),1,", 2, "not an account id"),
        arguments(HEADER + ",1,", 2, "id is empty"),
        arguments(HEADER + "a,,", 2, "balance is empty"),
        arguments(HEADER + "a,1,\nb,\"2\nc,3\n", 3, "quote is not closed"),
        arguments(HEADER + "a,\"" + "1\n".repeat(600_000) + "\"", 2, "million characters"),
        arguments("T\r\n\r\nn,accountId,balance,currency\r\n\"x\r\ny\",a,1\r\n\r\n,b,?", 7, "'?'"));
  }

  @ParameterizedTest(name = "{2}")
  @MethodSource("damagedFiles")
  void namesTheLineAndCauseOfDamage(String file, int line, String cause) throws IOException {
    read(file.getBytes(UTF_8));

    assertThat(faults.first()).extracting(Fault::line).containsExactly((long) line);
    assertThat(faults.first().get(0).cause()).contains(cause);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "accountId,balance,currency\na,100\nb,5",
        "accountId,balance,currency\na,100,\nb,5,USD",
        "accountId,balance,currency,note\na,100,USD\nb,5,USD,ok",
        "accountId,balance,points,currency\na,100,250,USD\nb,5,10,USD",
        "accountId,currency,balance,points\na,USD,100,250\nb,USD,5,1000",
        "accountId,currency,balance,age\na,USD,100,25\nb,USD,5.00,",
        "currency,balance,accountId\nUSD,100,123\nUSD,5,124",
        "accountId,balance,creditLimit\na,100,500\nb,5,50",
        "accountId,balance,frozen\na,100,0\nb,5,1",
        "accountId,balance,currency,note\na,100,USD,\"Paid\nMarch,12\"\nb,5,USD,\"x\nFlat,2,Leeds\"",
      })
  void readsOrdinaryFilesThatResembleDamagedOnes(String file) throws IOException {
    read(file.getBytes(UTF_8));

    assertThat(faults.first()).isEmpty();
    assertThat(rows).map(row -> row.balance().toPlainString()).containsExactly("100", "5");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "d1;1,50;EUR\nd2;2,00;EUR\nSumme;3,50;",
        "d1;1,50;EUR\nd2;2,00;EUR\nyhteensa;3,50;EUR",
        "ann;1,50;EUR\nbob;2,00;EUR\nRazem;3,50;EUR",
        "Ann;1,50;EUR\nBob;2,00;USD\nToplam;3,50;",
        "d1;1,50;EUR\nd2;2,00;USD\nTotaal;2,00;USD",
        "d1;1,50;EUR\n\nGesamt;1,50;"
      })
  void findsALastRowThatSumsTheOthersAndIsUnlikeThem(String body) throws IOException {
    assertThat(read(("accountId;balance;currency\n" + body).getBytes(UTF_8)).totalsLine())
        .isEqualTo(4);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ann,1,EUR\nbob,2,EUR\ncy,3,EUR",
        "d1,1,\nd2,2,\nd3,3,",
        "d1,1,EUR\nd2,2,EUR\nFees,4,",
        "d1,0,EUR\nd2,0,EUR\nFees,0,",
        "007,100,EUR\nalice,100,EUR"
      })
  void takesOtherLastRowsForAccounts(String body) throws IOException {
    assertThat(read((HEADER + body).getBytes(UTF_8)).totalsLine()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"-1.234,50", "\u22121234.5", "(1,234.50)", "1234,50-"})
  void readsANegativeBalanceAsAccountingProgramsWriteIt(String cell) throws IOException {
    read(("accountId;balance\na;" + cell).getBytes(UTF_8));

    assertThat(rows).map(row -> row.balance().toPlainString()).containsExactly("-1234.5");
  }

  /** The file's currency is EUR. Its last row is the one in another. */
  @ParameterizedTest
  @ValueSource(strings = {"USD", "usd", "EUR/USD", "eur/Usd", "EUR/BTC", "-/n.a./€/EUR/USD"})
  void findsAnotherCurrencyInAnIgnoredColumn(String cells) throws IOException {
    long count = readInEurosBeside(cells).rows();

    assertThat(faults.first()).extracting(Fault::line).containsExactly(count + 1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Bob", "Bob/Ron", "alice/bob", "ANN/BOB/EVE", "EUR/eur//", "DEU/FRA"})
  void takesOtherIgnoredColumnsForNotes(String cells) throws IOException {
    assertThat(readInEurosBeside(cells).ignoredColumns()).containsExactly("other");
    assertThat(faults.first()).isEmpty();
  }

  @Test
  void namesTheCharsetOnlyWhereItGarblesACellThatIsRead() throws IOException {
    String file = "accountId;balance;currency;name\na;1;EUR;M\u00fcller\nb;1\u00a0234,50;EUR;";

    read(file.getBytes(Charset.forName("windows-1252")));

    assertThat(rows).hasSize(1);
    assertThat(faults.first()).extracting(Fault::line).containsExactly(3L);
    assertThat(faults.first().get(0).cause()).contains("charset=windows-1252", "'1?234,50'");
  }

  @Test
  void listsTwentyFaultsAndCountsThemAll() throws IOException {
    read((HEADER + "a,x,\n".repeat(100) + "b,1,").getBytes(UTF_8));

    assertThat(faults.first()).hasSize(20);
    assertThat(faults.count()).isEqualTo(100);
  }

  @Test
  void countsRowsWithoutTheHeaderOrEmptyOnes() throws IOException {
    assertThat(read((HEADER + "a,1\n\n,,\nb,x\n").getBytes(UTF_8)).rows()).isEqualTo(2);
  }

  /** A file with a row for each of these cells, in a column that is ignored. */
  private ImportFile readInEurosBeside(String cells) throws IOException {
    String file = "accountId,balance,other" + ("/" + cells).replace("/", "\na,1.00,");
    return read(file.getBytes(UTF_8), "EUR");
  }

  private ImportFile read(byte[] bytes) throws IOException {
    return read(bytes, null);
  }

  private ImportFile read(byte[] bytes, String currency) throws IOException {
    try (Spool file = Spool.of(output -> output.write(bytes))) {
      Layout layout = new Layout(UTF_8, Map.of(), currency, null, false);
      return ImportFile.read(file, layout, Set.of("USD", "EUR", "BOB", "RON"), faults, rows::add);
    }
  }
}
