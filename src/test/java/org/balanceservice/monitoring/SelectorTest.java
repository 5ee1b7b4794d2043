package org.balanceservice.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class SelectorTest {
  @Test
  void findsMetricsButNotFunctionsKeywordsOrGroupingLabels() {
    String query = "sum by (le) (rate(a_total{job=\"j\", tier=~\"x|y\"}[5m])) > 0.5 or b == 1";

    assertThat(Selector.in(query))
        .containsExactly(
            new Selector("a_total", List.of("tier=\"x\"", "tier=\"y\"")),
            new Selector("b", List.of()));
  }

  @Test
  void isMissingWhenOnlyALongerNameOrAnotherLabelValueExists() {
    String scrape = "# HELP a help\na_total{tier=\"x\"} 1.0\n";

    assertThat(Selector.in("a_total{tier=\"x\"} + a + a_total{tier=\"y\"}"))
        .map(selector -> selector.existsIn(scrape))
        .containsExactly(true, false, false);
  }
}
