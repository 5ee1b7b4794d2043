package org.balanceservice.cache.invalidation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.balanceservice.cache.freshness.Change;
import org.balanceservice.kafka.Deployment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RetryRecordsTest {
  @Test
  void aRecordNamesItsAccount() {
    var record = new RetryRecords(new Deployment("balance", "1")).encode(new Change("a:1@b", 3));

    assertThat(RetryRecords.decode(record.value(), id -> !id.contains("*"))).isEqualTo("a:1@b");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "garbage",
        "null",
        "[]",
        "{}",
        "{\"accountId\":42}",
        "{\"accountId\":null}",
        "{\"accountId\":\"*\"}",
        "{\"accountId\":\"42\"",
        "{\"accountId\":\"42\"} more",
        "\0\0\0{\0\1\1\1"
      })
  void aValueWithNoValidIdIsMalformed(String value) {
    assertThat(RetryRecords.decode(value.getBytes(UTF_8), id -> !id.contains("*"))).isNull();
  }

  @Test
  void deepNestingIsMalformed() {
    assertThat(RetryRecords.decode("[".repeat(100_000).getBytes(UTF_8), id -> !id.contains("*")))
        .isNull();
  }
}
