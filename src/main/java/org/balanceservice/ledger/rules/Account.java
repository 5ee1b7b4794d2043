package org.balanceservice.ledger.rules;

import com.google.common.hash.Hashing;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * An account at one version. With no funds it says that the account does not exist: the version is
 * then that of its deletion, or 0 if it never existed.
 */
public record Account(AccountId id, long version, @Nullable Funds funds) {
  public static Account absent(AccountId id, long version) {
    return new Account(id, version, null);
  }

  public boolean exists() {
    return funds != null;
  }

  /** The funds, or the refusal for an account that does not exist. */
  public Funds requireFunds() {
    if (funds == null) {
      throw id.notFound();
    }
    return funds;
  }

  /**
   * The version and a digest of the state. A database that has lost commits uses their versions
   * again, and the digest then tells the new state from the lost one.
   */
  public String tag() {
    return tag(version, json());
  }

  /** As {@link #tag()}, for a caller who has kept the {@link #json}. */
  public static String tag(long version, byte[] json) {
    long digest = Hashing.farmHashFingerprint64().hashBytes(json).asLong();
    return version + "-" + HexFormat.of().toHexDigits(digest, 12);
  }

  /**
   * The JSON that clients get and the cache holds, or no bytes if the account does not exist. Ids,
   * amounts and currency codes never need escaping.
   */
  public byte[] json() {
    Funds state = funds;
    if (state == null) {
      return new byte[0];
    }
    return ("{\"accountId\":\""
            + id.value()
            + "\",\"balance\":\""
            + state.balance().toPlainString()
            + "\",\"currency\":\""
            + state.currency().code()
            + "\",\"version\":"
            + version
            + ",\"available\":\""
            + state.available().toPlainString()
            + "\",\"held\":\""
            + state.held().toPlainString()
            + "\",\"creditLimit\":\""
            + state.creditLimit().toPlainString()
            + "\",\"frozen\":"
            + state.frozen()
            + "}")
        .getBytes(StandardCharsets.ISO_8859_1);
  }
}
