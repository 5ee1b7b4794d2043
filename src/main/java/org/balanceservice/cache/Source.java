package org.balanceservice.cache;

import java.util.List;
import java.util.function.Function;

/** Where the values are true. */
public interface Source {
  /**
   * A committed value.
   *
   * @param version rises with each change, and is 0 for an id that never existed
   * @param body empty if the id does not exist
   * @param position the commit's, in the log
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
  record Stored(long version, byte[] body, long position) {
    public static final Stored NEVER_EXISTED = new Stored(0, new byte[0], 0);
  }

  /**
   * Reads distinct ids from one snapshot. It may block, and throws if it can't serve.
   *
   * @return each id's value, existing or not. It throws for an id that alone can't be read.
   */
  Function<String, Stored> load(long timeline, List<String> ids);
}
