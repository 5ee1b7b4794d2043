package org.balanceservice.cache.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.cache.redis.Samples.TIMELINE;
import static org.balanceservice.cache.redis.Samples.value;

import java.util.Arrays;
import java.util.Random;
import org.balanceservice.cache.Cached;
import org.balanceservice.cache.Source;
import org.junit.jupiter.api.Test;

class ValueFormatTest {
  private static final byte[] KEY = "balance:7:value:42".getBytes(UTF_8);

  private final byte[] sound = ValueFormat.encode(KEY, value(3));

  @Test
  void everyValueComesBackAsItWasWritten() {
    var random = new Random(1);
    for (int i = 0; i < 2000; i++) {
      byte[] body = new byte[i % 5 == 0 ? 0 : random.nextInt(500)];
      random.nextBytes(body);
      var stored = new Source.Stored(random.nextLong(Long.MAX_VALUE), body, 0);
      var value = new Cached(stored, TIMELINE, random.nextLong(), random.nextLong());

      assertThat(ValueFormat.decode(KEY, ValueFormat.encode(KEY, value), TIMELINE))
          .usingRecursiveComparison()
          .isEqualTo(value);
    }
  }

  @Test
  void anyFlippedBitIsAMiss() {
    for (int bit = 0; bit < 8 * sound.length; bit++) {
      byte[] damaged = sound.clone();
      damaged[bit / 8] ^= (byte) (1 << bit % 8);

      assertThat(ValueFormat.decode(KEY, damaged, TIMELINE)).isNull();
    }
  }

  @Test
  void aValueThatIsCutOrPaddedIsAMiss() {
    for (int length = 0; length < 2 * sound.length; length++) {
      assertThat(ValueFormat.decode(KEY, Arrays.copyOf(sound, length), TIMELINE) == null)
          .isEqualTo(length != sound.length);
    }
  }

  @Test
  void aValueOfAnotherKeyIsAMiss() {
    assertThat(ValueFormat.decode("balance:7:value:43".getBytes(UTF_8), sound, TIMELINE)).isNull();
  }

  @Test
  void textAsEarlierReleasesWroteItIsAMiss() {
    byte[] text = "v2 3 812 1798891200000 100.00 CNY 2 30.00 50.00 false".getBytes(UTF_8);

    assertThat(ValueFormat.decode(KEY, text, TIMELINE)).isNull();
  }
}
