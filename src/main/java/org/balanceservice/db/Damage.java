package org.balanceservice.db;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Refusal;
import org.balanceservice.support.QuietLog;
import org.slf4j.LoggerFactory;

/** Reports a stored row that breaks the rules. It fails only the requests that need it. */
public final class Damage {
  private static final QuietLog log = new QuietLog(LoggerFactory.getLogger(Damage.class));

  private Damage() {}

  /** The cause is what a caller would have heard for sending such a value. */
  public static Refusal of(String subject, Refusal cause) {
    String detail = subject + " can't be read, and needs repair: " + cause.detail();
    log.warn(detail);
    return Problem.INTERNAL_ERROR.because(detail);
  }

  /** Decodes the rows, and hands those that are refused to {@code damaged} instead. */
  public static <R, T> List<T> leftOut(
      Iterable<R> rows, Function<R, T> decode, Consumer<R> damaged) {
    List<T> sound = new ArrayList<>();
    for (R row : rows) {
      try {
        sound.add(decode.apply(row));
      } catch (Refusal refusal) {
        damaged.accept(row);
      }
    }
    return sound;
  }
}
