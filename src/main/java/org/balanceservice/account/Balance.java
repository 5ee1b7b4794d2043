package org.balanceservice.account;

import java.nio.charset.StandardCharsets;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An account at one version. With no money it says that the account does not exist: the version is
 * then that of its deletion, or 0 if it never existed.
 */
public record Balance(AccountId id, long version, @Nullable Money money) {
  public static Balance absent(AccountId id, long version) {
    return new Balance(id, version, null);
  }

  public boolean exists() {
    return money != null;
  }

  public Change change() {
    return new Change(id, version);
  }

  /** The JSON that clients get. Ids, amounts and currency codes never need escaping. */
  public byte[] json() {
    Money held = Objects.requireNonNull(money);
    return ("{\"accountId\":\""
            + id.value()
            + "\",\"balance\":\""
            + held.text()
            + "\",\"currency\":\""
            + held.currency().getCurrencyCode()
            + "\",\"version\":"
            + version
            + "}")
        .getBytes(StandardCharsets.ISO_8859_1);
  }
}
