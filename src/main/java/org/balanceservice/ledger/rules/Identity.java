package org.balanceservice.ledger.rules;

import com.google.common.hash.Hashing;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * All that a command asks for, spelt so that two commands that ask for the same compare equal.
 *
 * @param operation the kind of command, and its fields
 * @param expects the fields that only state what the caller takes the account to be, such as its
 *     currency. They are optional, so they are tested on the earlier result rather than compared.
 */
public record Identity(
    String operation, Preconditions conditions, Memo memo, Predicate<Funds> expects) {
  private static final int FINGERPRINT_LENGTH = 16;

  Identity(String operation, Memo memo) {
    this(operation, Preconditions.NONE, memo, funds -> true);
  }

  /** Stands for the request in history, so its recipe is part of the storage format. */
  public String fingerprint() {
    String request =
        String.join(
            "\n",
            operation,
            spelt(conditions.ifMatch()),
            spelt(conditions.ifNoneMatch()),
            memo.reference() == null ? "" : "=" + memo.reference());
    return Hashing.sha256()
        .hashString(request, StandardCharsets.UTF_8)
        .toString()
        .substring(0, FINGERPRINT_LENGTH);
  }

  Identity withoutConditions() {
    return new Identity(operation, Preconditions.NONE, memo, expects);
  }

  /** Amounts compare by value. */
  static String spelt(@Nullable BigDecimal amount) {
    return amount == null ? "" : amount.stripTrailingZeros().toPlainString();
  }

  private static String spelt(@Nullable Versions versions) {
    return versions == null ? "" : versions.any() ? "*" : versions.listed().toString();
  }
}
