package org.balanceservice.ledger.batches;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.balanceservice.ledger.rules.Command;
import org.balanceservice.ledger.rules.Command.Transfer;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

/**
 * Tells each reversal of a batch how many legs its original has. It must read them all, so only
 * then can the batch be cut into slices of equal work.
 */
@Component
class ReversalSizes {
  private final JdbcClient sql;

  ReversalSizes(JdbcClient sql) {
    this.sql = sql;
  }

  @Transactional(readOnly = true)
  List<Command> of(List<Command> commands) {
    String[] originals =
        commands.stream().map(Command::reverses).filter(Objects::nonNull).toArray(String[]::new);
    Map<String, Integer> legs = new HashMap<>();
    RowCallbackHandler each = row -> legs.put(row.getString(1), row.getInt(2));
    sql.sql(
            "select o.id, (select max(leg) from transfer_leg where transfer_id = o.id)"
                + " from unnest(cast(:ids as varchar array)) o(id)")
        .param("ids", originals)
        .query(each);
    List<Command> sized = new ArrayList<>();
    for (Command command : commands) {
      if (command instanceof Transfer asked) {
        Transfer transfer = asked.withOriginalLegs(legs.getOrDefault(asked.reverses(), 0));
        // A later command may reverse this one.
        legs.merge(transfer.id(), transfer.legCount(), Math::max);
        sized.add(transfer);
      } else {
        sized.add(command);
      }
    }
    return sized;
  }
}
