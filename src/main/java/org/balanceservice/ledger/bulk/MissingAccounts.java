package org.balanceservice.ledger.bulk;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import org.balanceservice.db.Transaction;
import org.balanceservice.ledger.commit.Locking;
import org.balanceservice.ledger.commit.PostingStore;
import org.balanceservice.ledger.commit.WorkingBooks;
import org.balanceservice.ledger.rules.Command;

/**
 * Opens the accounts that an import's check found missing. It locks no existing account, and skips
 * one that another writer opens first.
 */
record MissingAccounts(PostingStore store, Transaction transaction, ImportPass checked) {
  /** A row whose account was missing, and its index in the check. */
  record Opening(int index, Command.Import command) {}

  void open(List<Opening> chunk) {
    open(chunk, /* lastTry= */ false);
  }

  /**
   * A lost race undoes the whole chunk, and its halves are less likely to lose again. A single row
   * gets one more try, which sees the winner's account.
   */
  private void open(List<Opening> chunk, boolean lastTry) {
    WorkingBooks books =
        store.open(transaction, Lists.transform(chunk, Opening::command), Locking.CREATE_ONLY);
    List<Opening> missing = new ArrayList<>();
    for (Opening opening : chunk) {
      Command.Import command = opening.command();
      if (books.hasAllOf(command) && !books.account(command.id()).exists()) {
        books.apply(command);
        missing.add(opening);
      } else {
        checked.openedElsewhere(opening.index());
      }
    }
    if (missing.isEmpty() || store.storeUnlessRaced(transaction, books)) {
      return;
    } else if (lastTry) {
      throw ImportTransactions.busy();
    }
    for (List<Opening> half : Lists.partition(missing, (missing.size() + 1) / 2)) {
      open(half, missing.size() == 1);
    }
  }
}
