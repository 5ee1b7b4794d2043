package org.balanceservice.ledger.bulk;

import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.balanceservice.ledger.rules.AccountId;
import org.junit.jupiter.api.Test;

class SortedRowsTest {
  @Test
  void givesBackRowsFromSeveralRunsByIdAndLineAsOftenAsAsked() {
    Random random = new Random(1);
    List<Row> expected = new ArrayList<>();
    try (SortedRows sorted = new SortedRows()) {
      for (int line = 1; line <= 110_000; line++) {
        var id = new AccountId("a" + random.nextInt(50_000) + (line % 3 == 0 ? "-x" : ""));
        var amount = BigDecimal.valueOf(random.nextInt(), random.nextInt(19));
        Row row =
            line % 2 == 0
                ? new Row(id, line, amount, null, null, null, null, null, false)
                : new Row(
                    id,
                    line,
                    amount,
                    "PTS_1",
                    BigDecimal.TEN,
                    line % 4 == 1,
                    "1.000",
                    "3E+3",
                    true);
        expected.add(row);
        sorted.add(row);
      }
      expected.sort(comparing((Row row) -> row.id().value()).thenComparing(Row::line));

      assertThat(Lists.newArrayList(sorted.read())).isEqualTo(expected);
      assertThat(Lists.newArrayList(sorted.read())).isEqualTo(expected);
    }
  }
}
