package org.balanceservice.ledger.commit;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.balanceservice.db.Transaction;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Command;
import org.balanceservice.ledger.rules.Subject;
import org.springframework.jdbc.core.RowCallbackHandler;

/**
 * Finds the accounts that commands may change. A hold or a transfer never changes its accounts, so
 * those may be looked up before the lock. One that commits in between makes its command wait.
 */
final class AccountsToLock {
  private final SetMultimap<String, AccountId> ofHolds = HashMultimap.create();
  private final SetMultimap<String, AccountId> ofTransfers = HashMultimap.create();

  private AccountsToLock() {}

  /** The accounts of each command, in the order of the commands. */
  static List<List<AccountId>> find(Transaction transaction, List<? extends Command> commands) {
    List<String> holds = commands.stream().flatMap(command -> command.holds().stream()).toList();
    List<String> reversed = reversedBy(commands);
    if (holds.isEmpty() && reversed.isEmpty()) {
      return commands.stream().map(Command::accounts).toList();
    }
    AccountsToLock found = new AccountsToLock();
    transaction
        .trip()
        .queryAny("select id, account_id from hold where id = any(?)", holds, into(found.ofHolds))
        .queryAny(
            "select transfer_id, from_account, to_account from transfer_leg where transfer_id = any(?)",
            reversed,
            into(found.ofTransfers))
        .run();
    List<List<AccountId>> accounts = new ArrayList<>();
    commands.forEach(command -> accounts.add(found.next(command)));
    return accounts;
  }

  static List<String> reversedBy(List<? extends Command> commands) {
    return commands.stream().map(Command::reverses).filter(Objects::nonNull).toList();
  }

  /** A command may also place the hold, or make the transfer, that a later one names. */
  private List<AccountId> next(Command command) {
    List<AccountId> accounts = new ArrayList<>(command.accounts());
    command.holds().forEach(id -> accounts.addAll(ofHolds.get(id)));
    if (command.reverses() != null && command.accounts().isEmpty()) {
      accounts.addAll(ofTransfers.get(command.reverses()));
    }
    Subject subject = command.subject();
    if (subject.isTransfer()) {
      ofTransfers.putAll(subject.id(), accounts);
    } else if (subject.role() == Subject.Role.NEW_HOLD) {
      ofHolds.putAll(subject.id(), accounts);
    }
    return accounts;
  }

  /** A row has an id, and then its accounts. Only a damaged one has an account that is no id. */
  private static RowCallbackHandler into(SetMultimap<String, AccountId> accounts) {
    return row -> {
      for (int column = 2; column <= row.getMetaData().getColumnCount(); column++) {
        if (AccountId.isValid(row.getString(column))) {
          accounts.put(row.getString(1), new AccountId(row.getString(column)));
        }
      }
    };
  }
}
