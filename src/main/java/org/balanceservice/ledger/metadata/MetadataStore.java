package org.balanceservice.ledger.metadata;

import jakarta.persistence.EntityManager;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.balanceservice.db.Database;
import org.balanceservice.db.Dialect;
import org.balanceservice.ledger.rules.Metadata;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.tables.MetadataRow;
import org.balanceservice.ledger.tables.MetadataRow.Owner;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.annotation.Transactional;

/** Reads and replaces metadata. Each owner is looked up inside the transaction, and may refuse. */
@Component
class MetadataStore {
  private final MetadataRepository rows;
  private final EntityManager entities;
  private final JdbcClient sql;
  private final Dialect dialect;

  MetadataStore(
      MetadataRepository rows, EntityManager entities, JdbcClient sql, Database database) {
    this.sql = sql;
    this.rows = rows;
    this.entities = entities;
    this.dialect = database.dialect();
  }

  @Transactional(readOnly = true, isolation = Isolation.REPEATABLE_READ)
  Map<String, String> read(Supplier<Owner> lookUp) {
    Owner owner = lookUp.get();
    Map<String, String> entries = new TreeMap<>();
    rows.findByOwnerIdAndOwnerKind(owner.id(), owner.kind())
        .forEach(row -> entries.put(row.name, row.content));
    return entries;
  }

  /** Without the lock, two requests could leave a mix of their keys, or one outlast its account. */
  @Transactional
  Map<String, String> replace(Supplier<Owner> lookUp, Metadata metadata) {
    Owner owner = lookUp.get();
    dialect.takeCommitSlot(sql);
    if (sql.sql(dialect.guardRow(owner.row()))
        .param("id", owner.id())
        .query()
        .listOfRows()
        .isEmpty()) {
      throw Problem.ACCOUNT_BUSY.because(
          "Another transaction holds %s %s. Nothing was changed."
              .formatted(owner.kind(), owner.id()));
    }
    rows.erase(owner.id(), owner.kind());
    MetadataRow.of(owner, metadata).forEach(entities::persist);
    return new TreeMap<>(metadata.entries());
  }
}
