package org.balanceservice.write;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.Leg;
import org.balanceservice.account.Memo;
import org.balanceservice.account.Past.PastTransfer;
import org.balanceservice.db.AccountRows;
import org.balanceservice.db.RoundTrip;

/** Reads stored transfers: their legs, and the rest from their lines of history. */
final class TransferRows {
  private TransferRows() {}

  /** Adds the steps that find those of these transfers that exist. */
  static void read(RoundTrip trip, List<String> ids, Named<PastTransfer> found) {
    if (!ids.isEmpty()) {
      Object array = ids.toArray(String[]::new);
      trip.query(
          "select transfer_id, from_account, to_account, amount from transfer_leg"
              + " where transfer_id = any(?) order by transfer_id, leg",
          found.guarding("transfer_id", row -> addLeg(row, found)),
          array);
      trip.query(
          "select h.transfer_id, h.account_id, h.reference, h.actor, "
              + AccountRows.state("h")
              + " from account_history h where h.transfer_id = any(?)",
          found.guarding("transfer_id", row -> addLine(row, found)),
          array);
    }
  }

  private static void addLeg(ResultSet row, Named<PastTransfer> found) throws SQLException {
    PastTransfer past = found.get(row.getString(1));
    if (past == null) {
      past = new PastTransfer(new ArrayList<>(), Memo.NONE, new ArrayList<>());
      found.put(row.getString(1), past);
    }
    past.legs()
        .add(
            new Leg(
                new AccountId(row.getString(2)),
                new AccountId(row.getString(3)),
                row.getBigDecimal(4)));
  }

  /** One that commits between the two statements has no legs, and so counts as not there yet. */
  private static void addLine(ResultSet row, Named<PastTransfer> found) throws SQLException {
    PastTransfer past = found.get(row.getString(1));
    if (past != null) {
      past.accounts().add(AccountRows.of(new AccountId(row.getString(2)), row));
      Memo memo = new Memo(row.getString(3), row.getString(4));
      found.put(row.getString(1), new PastTransfer(past.legs(), memo, past.accounts()));
    }
  }
}
