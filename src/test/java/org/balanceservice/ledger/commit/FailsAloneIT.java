package org.balanceservice.ledger.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.balanceservice.web.Client.json;
import static org.balanceservice.web.Client.newId;
import static org.balanceservice.web.Client.open;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import java.math.BigDecimal;
import java.net.http.HttpRequest.BodyPublishers;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.balanceservice.cache.freshness.Freshness;
import org.balanceservice.ledger.accounts.Waits;
import org.balanceservice.ledger.commit.AccountSink.Result;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Command;
import org.balanceservice.ledger.rules.LegRequest;
import org.balanceservice.ledger.rules.Memo;
import org.balanceservice.ledger.rules.Metadata;
import org.balanceservice.ledger.rules.Preconditions;
import org.balanceservice.ledger.rules.Refusal;
import org.balanceservice.ledger.rules.Sequence;
import org.balanceservice.testing.Answer;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.ServiceContext;
import org.balanceservice.testing.Setup;
import org.balanceservice.testing.TestDatabase;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What PostgreSQL refuses or holds for one request costs the others nothing. */
class FailsAloneIT {
  private static final TestDatabase database = PostgresServer.shared().newDatabase();

  @AutoClose
  private static final ServiceContext service =
      Setup.of(database).set("balance.lease", "5s").start();

  private final Api api = service.api();

  @ParameterizedTest
  @CsvSource({"orders, ''", "late_orders, deferrable initially deferred"})
  void aForeignKeyRefusesOnlyTheDeleteAndIsNamed(String table, String timing) {
    String referenced = open(api, "0");
    String other = open(api, "0");
    sql("create table %s (account varchar references account %s)".formatted(table, timing));
    sql("insert into %s values ('%s')".formatted(table, referenced));

    Command delete = new Command.Delete(new AccountId(referenced), Preconditions.NONE, Memo.NONE);
    assertThat(commitTogether(credit(other), credit(other), delete, credit(other)))
        .containsExactly("accepted", "accepted", "database_refused", "accepted");

    Answer answer = api.delete(referenced).expect(409);
    assertThat(detail(answer)).contains(table + "_account_fkey").doesNotContain("repeat");
    assertThat(answer.header("Retry-After")).isNull();
    assertThat(api.get(other).balance()).isEqualTo("3.00");
  }

  @Test
  void aUniqueIndexOfTheTeamsOwnIsARefusalAndNoBusyAccount() {
    String account = open(api, "0");
    sql("create unique index one_invoice on account_history (reference) where reference = 'inv'");
    String body = json("{'balance':1,'reference':'inv'}");
    api.send("PUT", "/balance/" + account, body).expect(200);

    assertThat(detail(api.send("PUT", "/balance/" + account, body).expect(409)))
        .contains("one_invoice");
  }

  @ParameterizedTest
  @ValueSource(strings = {"P0001", "22023", "28000", "42501", "53400", "55000", "57014"})
  void aTriggersErrorRefusesOnlyItsOwnWriteWhateverItsCode(String code) {
    String refused = open(api, "0");
    String other = open(api, "0");
    trigger(
        "update on account",
        "new.id = '" + refused + "'",
        "raise 'under review' using errcode = '" + code + "'");

    assertThat(commitTogether(credit(other), credit(refused), credit(other)))
        .containsExactly("accepted", "database_refused", "accepted");
    assertThat(detail(api.adjust(refused, "1", "k").expect(409))).contains("under review");
    assertThat(detail(importBalance(refused, "1").expect(409))).contains("under review");
  }

  @ParameterizedTest
  @CsvSource({
    "update on account, id, return null",
    "update on account, id, return old",
    "update on account, id, new.balance = 7; return new",
    "insert on account_history, account_id, return null",
    "insert on account_history, account_id, new.idempotency_key = null; new.amount = 0; return new",
    "insert on transfer_leg, from_account, return null"
  })
  void aTriggerThatSkipsOrAltersARowRefusesTheWrite(String event, String column, String body) {
    String from = open(api, "5");
    String to = open(api, "0");
    trigger(event, "new.%s = '%s'".formatted(column, from), body);

    assertThat(commitTogether(credit(to), transfer(from, to), credit(to)))
        .containsExactly("accepted", "database_refused", "accepted");
    assertThat(api.get(from).balance()).isEqualTo("5.00");
    assertThat(api.get(to).balance()).isEqualTo("2.00");
  }

  @Test
  void aTriggerThatSkipsACreationOrADeletionRefusesIt() {
    String empty = open(api, "0");
    String absent = newId();
    trigger("delete on account", "old.id = '" + empty + "'", "return null");
    trigger("insert on account", "new.id = '" + absent + "'", "return null");

    for (Answer answer :
        List.of(api.delete(empty), api.put(absent, "1"), importBalance(absent, "1"))) {
      assertThat(detail(answer.expect(409))).contains("skipped or altered", "account");
    }
    api.get(empty).expect(200);
    api.get(absent).expect(404);
  }

  @Test
  void aTriggerThatWritesToAnotherAccountRefusesTheWrite() {
    String payer = open(api, "5");
    String fees = open(api, "0");
    trigger(
        "insert on account_history",
        "new.account_id = '" + payer + "'",
        "update account set balance = balance + 1 where id = '" + fees + "'; return new");

    assertThat(detail(api.adjust(payer, "-1", "k").expect(409))).contains("comes from a trigger");
    assertThat(database.number("select balance from account where id = ?", fees)).isZero();
  }

  @Test
  void aTriggerThatSkipsTheLineOfPlainSqlRefusesIt() {
    String account = open(api, "5");
    trigger("insert on account_history", "new.account_id = '" + account + "'", "return null");

    assertThatThrownBy(() -> sql("update account set balance = 6 where id = '" + account + "'"))
        .hasMessageContaining("skipped a row of account_history");
  }

  @Test
  void anOpenInsertThatRefersToAnAccountHoldsUpNoChangeToIt() throws SQLException {
    String account = open(api, "0");
    sql("create table invoices (account varchar references account)");

    try (Connection unused = holding("insert into invoices values ('" + account + "')")) {
      assertThat(api.adjust(account, "1", "k").expect(200).balance()).isEqualTo("1.00");
    }
  }

  @Test
  void aMissingGrantIsNamedAndFailsOnlyTheWritesThatNeedIt() {
    String role = "role_" + newId().replace("-", "");
    sql("create role %s login password '%s'".formatted(role, PostgresServer.PASSWORD));
    for (String objects : List.of("tables", "sequences", "functions")) {
      sql("grant all on all %s in schema public to %s".formatted(objects, role));
    }
    sql("revoke insert on transfer_leg, warm_up from " + role);
    sql("revoke select on tombstone from " + role);
    String from = open(api, "5");
    String to = open(api, "0");

    try (var limited = Setup.of(database).set("spring.datasource.username", role).start()) {
      String legs = json("{'legs':[{'from':'%s','to':'%s','amount':1}]}".formatted(from, to));
      for (Answer answer :
          List.of(
              limited.api().send("PUT", "/transfers/" + newId(), legs),
              limited.api().send("POST", "/admin/warm-up", json("{'ids':['a']}")),
              limited.api().put(newId(), "1"))) {
        assertThat(detail(answer.expect(500)))
            .contains("permission denied for table")
            .doesNotContain("repeat", "may have committed");
      }
      limited.api().adjust(from, "-1", "k").expect(200);
    }
  }

  @Test
  void whenTheConnectionBreaksInASplitGroupEachCallerHearsItsOwnOutcome() throws SQLException {
    String first = open(api, "0");
    String fatal = open(api, "0");
    String contested = newId();
    sql(
        """
        create function hang_up() returns trigger language plpgsql as $$
        begin perform pg_terminate_backend(pg_backend_pid()), pg_sleep(1); return new; end $$;
        create trigger hang_up before update on account for each row when (new.id = '%s')
          execute function hang_up()"""
            .formatted(fatal));
    Command creation =
        new Command.Open(
            new AccountId(contested), null, Preconditions.NONE, Memo.NONE, Metadata.NONE);

    try (Connection unused =
        holding("insert into account values ('" + contested + "', 0, 'CNY')")) {
      assertThat(commitTogether(credit(first), creation, credit(fatal), credit(fatal)))
          .containsExactly("accepted", "busy", "database_unavailable", "database_unavailable");
    }
    assertThat(database.number("select balance from account where id = ?", first)).isEqualTo(1);
  }

  @Test
  void writesThatWaitForAHeldAccountLeaveRoomForTheOthers() throws SQLException {
    String fee = open(api, "0");
    String payer = open(api, "10000");
    String other = open(api, "0");
    List<CompletableFuture<String>> payments = new ArrayList<>();

    try (Connection unused = holding("update account set balance = 0 where id = '" + fee + "'")) {
      for (int wave = 0; wave < 8; wave++) {
        Stream.generate(() -> submit(transfer(payer, fee))).limit(400).forEach(payments::add);
        assertThat(submit(credit(other)).join()).isEqualTo("accepted");
      }
      assertThat(payments).extracting(CompletableFuture::join).containsOnly("account_busy");
    }
    assertThat(submit(transfer(payer, fee)).join()).isEqualTo("accepted");
    assertThat(api.get(payer).balance()).isEqualTo("9999.00");
  }

  @Test
  void aLockedTableHoldsUpOnlyTheWritesThatNeedIt() throws SQLException {
    String from = open(api, "5");
    String to = open(api, "0");
    List<Command> group = new ArrayList<>(Stream.generate(() -> credit(to)).limit(7).toList());
    group.add(2, transfer(from, to));

    try (Connection unused = holding("lock table transfer_leg in share mode")) {
      // A search that is slow, as on a busy machine, leaves the rest of the group for later.
      Waits.patiently()
          .atMost(Duration.ofSeconds(20))
          .untilAsserted(
              () ->
                  assertThat(commitTogether(group.toArray(Command[]::new)))
                      .containsOnly("accepted", "busy")
                      .containsOnlyOnce("busy"));
    }
  }

  @Test
  void dueHoldsOnAHeldAccountKeepNoOtherHoldFromExpiring() throws SQLException {
    String held = open(api, "5000");
    String other = open(api, "1");
    placeHolds(held, 4000);
    String late = placeHolds(other, 1).get(0);

    try (Connection unused = holding("select from account where id = '" + held + "' for update")) {
      sql(
          "update hold set expires_at = now() - interval '1 hour' where account_id = '"
              + held
              + "'");
      sql("update hold set expires_at = now() where id = '" + late + "'");
      Waits.patiently().atMost(Duration.ofSeconds(30)).until(() -> heldOn(other) == 0);
      assertThat(heldOn(held)).isEqualTo(4000);
    }
    Waits.until(() -> heldOn(held) == 0);
  }

  @Test
  void dueHoldsThatTheDatabaseRefusesAreNotAllTriedInEachRun() {
    String refused = open(api, "1000");
    String other = open(api, "1");
    placeHolds(refused, 1000);
    String late = placeHolds(other, 1).get(0);
    sql("create sequence refusals");
    String trigger =
        trigger(
            "update on account",
            "new.id = '" + refused + "'",
            "perform nextval('refusals'); raise 'under review'");

    sql(
        """
        update hold set expires_at = now() - interval '1 hour' where account_id = '%s';
        update hold set expires_at = now() where id = '%s'"""
            .formatted(refused, late));
    Waits.until(() -> heldOn(other) == 0);
    assertThat(database.number("select last_value from refusals")).isBetween(2L, 500L);

    sql("drop function " + trigger + " cascade");
    Waits.until(() -> heldOn(refused) == 0);
  }

  /** Adds a trigger of the team's own, and returns the name of its function. */
  private static String trigger(String event, String condition, String body) {
    String name = "team_" + newId().replace("-", "");
    sql(
        """
        create function %1$s() returns trigger language plpgsql as $$ begin %4$s; end $$;
        create trigger %1$s before %2$s for each row when (%3$s) execute function %1$s()"""
            .formatted(name, event, condition, body));
    return name;
  }

  private Answer importBalance(String account, String balance) {
    var file = BodyPublishers.ofString("accountId,balance\n" + account + "," + balance + "\n");
    return api.send("POST", "/admin/import?overwrite=true", "text/csv", file);
  }

  private static List<String> placeHolds(String account, int count) {
    List<String> ids = Stream.generate(() -> newId()).limit(count).toList();
    for (List<String> part : Lists.partition(ids, 500)) {
      List<CompletableFuture<String>> placed =
          part.stream()
              .map(
                  id ->
                      submit(
                          new Command.PlaceHold(
                              id,
                              new AccountId(account),
                              BigDecimal.ONE,
                              Duration.ofDays(1),
                              Memo.NONE)))
              .toList();
      assertThat(placed).extracting(CompletableFuture::join).containsOnly("accepted");
    }
    return ids;
  }

  @Test
  void anOperationThatTheDatabaseRefusesFailsAloneInItsBatch() {
    String refused = open(api, "0");
    String other = open(api, "0");
    trigger("update on account", "new.id = '" + refused + "'", "raise 'under review'");
    List<Command> commands = new ArrayList<>(Collections.nCopies(300, credit(other)));
    commands.set(170, credit(refused));

    assertThatThrownBy(() -> batch(commands, true)).hasMessageContaining("under review");
    List<String> outcomes = new ArrayList<>(batch(commands, false));

    assertThat(outcomes.remove(170)).isEqualTo("database_refused");
    assertThat(outcomes).containsOnly("accepted");
    assertThat(api.get(other).balance()).isEqualTo("299.00");
  }

  /** A large group stores its accounts in one round trip, and its history in the next. */
  @Test
  void aLargeBatchWhoseHistoryIsRefusedLeavesItsAccountsAsTheyWere() {
    String refused = open(api, "0");
    String other = open(api, "0");
    trigger("insert on account_history", "new.account_id = '" + refused + "'", "raise 'no line'");
    List<Command> commands = new ArrayList<>(Collections.nCopies(1_500, credit(other)));
    commands.add(credit(refused));

    assertThatThrownBy(() -> batch(commands, true)).hasMessageContaining("no line");

    assertThat(
            database.number("select sum(balance) from account where id in (?, ?)", refused, other))
        .isZero();
  }

  @Test
  void noOperationOfABatchOvertakesOneWhoseAccountIsHeld() throws SQLException {
    String held = open(api, "0");
    String other = open(api, "0");
    List<Command> commands = List.of(credit(other), credit(held), credit(other));

    try (Connection unused = holding("select from account where id = '" + held + "' for update")) {
      assertThat(batch(commands, false)).containsExactly("accepted", "account_busy", "overloaded");
      assertThatThrownBy(() -> batch(commands, true)).hasMessageContaining("holds account " + held);
    }

    assertThat(api.get(other).balance()).isEqualTo("1.00");
  }

  private static List<String> batch(List<Command> commands, boolean atomic) {
    return service.bean(BatchQueue.class).submit(new Sequence(commands, atomic)).join().stream()
        .map(FailsAloneIT::outcome)
        .toList();
  }

  private static long heldOn(String account) {
    return database.number("select held from account where id = ?", account);
  }

  /** As one group. Only for while the queue has nothing to write. */
  private static List<String> commitTogether(Command... commands) {
    long timeline = service.bean(Freshness.class).lastLease().timeline();
    return service.bean(AccountSink.class).commit(timeline, List.of(commands)).results().stream()
        .map(FailsAloneIT::outcome)
        .toList();
  }

  private static String outcome(Result result) {
    if (result instanceof AccountSink.Refused refused) {
      return refused.refusal().problem().code();
    } else if (result instanceof AccountSink.Failed failed) {
      return failed.refusal().problem().code();
    }
    return result instanceof AccountSink.Accepted ? "accepted" : "busy";
  }

  private static CompletableFuture<String> submit(Command command) {
    return service
        .bean(WriteQueue.class)
        .submit(command)
        .handle(
            (receipt, failure) ->
                failure == null
                    ? "accepted"
                    : ((Refusal) Throwables.getRootCause(failure)).problem().code());
  }

  private static Command credit(String account) {
    return new Command.Adjust(
        new AccountId(account), BigDecimal.ONE, null, Preconditions.NONE, Memo.NONE);
  }

  private static Command transfer(String from, String to) {
    LegRequest leg = new LegRequest(new AccountId(from), null, new AccountId(to), BigDecimal.ONE);
    return new Command.Transfer(newId(), List.of(leg), null, Memo.NONE, Metadata.NONE);
  }

  /** An operator's open transaction, which closing rolls back. */
  private static Connection holding(String statement) throws SQLException {
    Connection operator = database.connect();
    operator.setAutoCommit(false);
    operator.createStatement().execute(statement);
    return operator;
  }

  private static void sql(String statement) {
    database.sql().execute(statement);
  }

  private static String detail(Answer answer) {
    return answer.json().required("detail").asString();
  }
}
