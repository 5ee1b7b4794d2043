package org.balanceservice.account;

import java.util.List;

/**
 * Where balances are true. Each call may block, and throws a {@link Refusal} when it can't serve.
 */
public interface AccountSource {
  /** The committed state of each id, existing or not, in the order asked. */
  List<Balance> load(List<AccountId> ids);
}
