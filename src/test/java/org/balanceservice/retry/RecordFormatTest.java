package org.balanceservice.retry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.cache.redis.Samples.id;

import org.balanceservice.account.Change;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecordFormatTest {
  @Test
  void aRecordNamesItsAccount() {
    var record = RecordFormat.encode(new Change(id("a:1@b"), 3));

    assertThat(RecordFormat.decode(record.value())).isEqualTo(id("a:1@b"));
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
    assertThat(RecordFormat.decode(value.getBytes(UTF_8))).isNull();
  }

  @Test
  void deepNestingIsMalformed() {
    assertThat(RecordFormat.decode("[".repeat(100_000).getBytes(UTF_8))).isNull();
  }
}
