package org.balanceservice.ops;

import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;
import tools.jackson.databind.json.JsonMapper;

/** The table {@code instance_report}, in which each instance keeps its status as JSON. */
@Component
@Transactional
class InstanceReportTable {
  record Row(String id, Status status, boolean stopping, Duration silence) {}

  private final JdbcClient sql;

  InstanceReportTable(JdbcClient sql) {
    this.sql = sql;
  }

  /** Unlike the API's mapper, this one passes over fields that a newer instance has added. */
  @Transactional(readOnly = true)
  List<Row> findAll() {
    return sql.sql(
            "select id, status, stopped, reported_at, current_timestamp from instance_report")
        .query(
            (row, n) ->
                new Row(
                    row.getString(1),
                    JsonMapper.shared().readValue(row.getString(2), Status.class),
                    row.getBoolean(3),
                    Duration.between(
                        row.getObject(4, OffsetDateTime.class),
                        row.getObject(5, OffsetDateTime.class))))
        .list();
  }

  /** A crash of PostgreSQL empties the table, so the row may be missing at any time. */
  void save(String id, String status, boolean stopping) {
    String update =
        "update instance_report set status = ?, stopped = ?, reported_at = current_timestamp where id = ?";
    if (sql.sql(update).params(status, stopping, id).update() == 0) {
      sql.sql(
              "delete from instance_report where reported_at < current_timestamp - interval '1' hour")
          .update();
      sql.sql("insert into instance_report values (?, ?, ?, current_timestamp)")
          .params(id, status, stopping)
          .update();
    }
  }
}
