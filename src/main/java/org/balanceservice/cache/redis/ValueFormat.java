package org.balanceservice.cache.redis;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.balanceservice.cache.Cached;
import org.balanceservice.cache.Source;
import org.jspecify.annotations.Nullable;

/**
 * A value in Redis: a checksum of 4 bytes, then version, ticket and expiry of 8 each, then the
 * body. The checksum also covers the key, so a value that is damaged, was written by another
 * program or was copied from another key reads as a miss.
 */
final class ValueFormat {
  private static final int CHECKSUM = Integer.BYTES;
  private static final int HEAD = CHECKSUM + 3 * Long.BYTES;

  private ValueFormat() {}

  static byte[] encode(byte[] key, Cached value) {
    ByteBuffer bytes = ByteBuffer.allocate(HEAD + value.body().length).position(CHECKSUM);
    bytes.putLong(value.version()).putLong(value.ticket()).putLong(value.expiresAt());
    bytes.put(value.body());
    return bytes.putInt(0, checksum(key, bytes.array())).array();
  }

  /** Null for bytes that {@link #encode} did not write for this key. */
  static @Nullable Cached decode(byte[] key, byte[] held, long timeline) {
    ByteBuffer bytes = ByteBuffer.wrap(held);
    if (held.length < HEAD || bytes.getInt() != checksum(key, held)) {
      return null;
    }
    var settled =
        new Source.Stored(bytes.getLong(), Arrays.copyOfRange(held, HEAD, held.length), 0);
    return new Cached(settled, timeline, bytes.getLong(), bytes.getLong());
  }

  private static int checksum(byte[] key, byte[] value) {
    CRC32C checksum = new CRC32C();
    checksum.update(key);
    checksum.update(value, CHECKSUM, value.length - CHECKSUM);
    return (int) checksum.getValue();
  }
}
