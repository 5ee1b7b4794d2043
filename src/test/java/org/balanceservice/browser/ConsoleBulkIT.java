package org.balanceservice.browser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.browser.ConsolePage.eventually;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.balanceservice.testing.Api;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

class ConsoleBulkIT extends ConsoleFixture {
  @TempDir Path directory;

  private void choose(String rows) throws IOException {
    chooseFile("accountId,balance\n" + rows);
  }

  private void chooseFile(String content) throws IOException {
    Path file = Files.writeString(directory.resolve("accounts.csv"), content);
    page.find("#import-file").sendKeys(file.toString());
  }

  @Test
  void importsOnlyAfterADryRunThatChangesNothing() throws IOException {
    choose("new-1,100\nnew-2,200.50\n");

    page.click("#dry-run");
    page.mentions("#import-message", "Dry run of 2 rows", "2 to create", "300.50 CNY");
    api.get("new-1").expect(404);

    page.click("#import");
    page.mentions("#import-message", "Imported 2 rows", "2 created");
    assertThat(api.get("new-2").balance()).isEqualTo("200.50");
  }

  @Test
  void changesAnExistingBalanceOnlyWithOverwrite() throws IOException {
    api.put("kept", "1").expect(201);
    choose("kept,2\n");

    page.click("#import");
    page.shows("#faults .number", "2");
    assertThat(api.get("kept").balance()).isEqualTo("1.00");

    page.click("#overwrite");
    page.click("#import");
    page.mentions("#import-message", "1 updated");
    assertThat(page.texts("#faults tr")).isEmpty();
  }

  @Test
  void takesOnlyTheServicesVerdictForAnImportsOutcome() throws IOException {
    choose("doubted,1\n");
    balancer.answer("POST /admin/import.*", 200, Map.of("Content-Type", "text/html"), "Sign in");
    page.click("#import");
    page.mentions("#import-message", "not from the service", "may have been applied");

    balancer.hangUpAfter("POST /admin/import.*");
    balancer.answer("POST /admin/import.*", 429, Map.of(), "");
    page.click("#import");
    page.mentions("#import-message", "429", "may have been applied");
    api.get("doubted").expect(200);
  }

  @Test
  void namesTheColumnsThatAnImportIgnored() throws IOException {
    chooseFile("accountId,balance,currency,owner\nowned,1,CNY,Pat\n");
    page.click("#dry-run");
    page.mentions("#import-message", "Ignored columns: owner.");
  }

  @Test
  void listsFaultsByLine() throws IOException {
    choose("fine,1\nbad-1,1.23457E+17\nbad-2,-4\n");

    page.click("#import");

    eventually(() -> assertThat(page.texts("#faults .number")).containsExactly("3", "4"));
    api.get("fine").expect(404);
  }

  @Test
  void asksForTheFileAgainWhenItIsNoLongerTheOneChosen() throws IOException {
    choose("gone,1\n");
    Files.delete(directory.resolve("accounts.csv"));

    page.click("#import");

    page.mentions("#import-message", "Choose it again");
  }

  @Test
  void readsATeamsOwnExportWithTheOptions() throws IOException {
    chooseFile("账户;余额;币种\nown-1;25.000;\nown-2;3;USD\n");
    page.click("#import-options summary");
    page.type("#id-column", "账户");
    page.type("#balance-column", "余额");
    page.type("#currency-column", "币种");
    page.type("#import-currency", "vnd");
    page.find("#decimal-mark [value=',']").click();

    page.click("#import");

    page.mentions("#import-message", "Imported 2 rows", "25000 VND", "3.00 USD");
  }

  @Test
  void countsTheFaultsThatItDoesNotList() throws IOException {
    choose(IntStream.range(0, 100).mapToObj(i -> "bad" + i + ",x\n").collect(Collectors.joining()));

    page.click("#import");

    page.shows("#fault-count", "The first 20 of 100 faults:");
  }

  @Test
  void findsARunningImportAfterAReloadAndTellsHowItEnded() throws IOException, SQLException {
    api.put("held", "1").expect(201);
    choose("held,2\n");
    page.click("#overwrite");
    try (var holder = DATABASE.connect();
        var statement = holder.createStatement()) {
      holder.setAutoCommit(false);
      statement.execute("select 1 from account where id = 'held' for update");
      page.click("#import");
      page.mentions("#import-activity", " row");

      page.reload();

      eventually(
          () ->
              assertThat(page.find("#import-activity").getText())
                  .matches("(Checking|Applying): [01] rows?, on .+"));
      assertThat(page.find("#import-progress").isDisplayed()).isTrue();
    }
    page.mentions("#import-activity", "The last import", "was applied");
    assertThat(balanceOf("held")).isEqualTo("2.00");
  }

  @Test
  void downloadsTheExport() {
    api.put("exported", "7").expect(201);

    page.click("#export");

    eventually(
        () ->
            assertThat(Browser.DOWNLOADS.resolve("balances.csv"))
                .exists()
                .content()
                .contains("exported,7.00,CNY"));
  }

  @Test
  void warmsTheListedIdsAndTheRecentOnesAndNamesThoseThatAreMissing() {
    api.put("warm-1", "1").expect(201);
    api.put("warm-2", "1").expect(201);

    page.type("#warm-ids", "warm-1, warm-2 warm-3", Keys.ENTER);
    page.shows("#warm-message", "Warmed 2 accounts. No account for 1 id: warm-3.");
    Api warmed = List.of(A, B).get(balancer.writtenTo().get(0)).api();
    assertThat(warmed.get("warm-2").tier()).isEqualTo("near");

    page.type("#warm-recent", "1", Keys.ENTER);
    page.shows("#warm-message", "Warmed 1 account.");
  }

  @Test
  void followsAWarmUpThroughALostPollAndAReload() throws SQLException {
    api.put("slow-warm", "1").expect(201);
    try (var holder = DATABASE.connect();
        var statement = holder.createStatement()) {
      holder.setAutoCommit(false);
      statement.execute("lock table account");
      page.type("#warm-ids", "slow-warm", Keys.ENTER);
      page.shows("#warm-message", "0 of 1");

      page.reload();
      page.shows("#warm-message", "0 of 1");
      balancer.lose("GET /admin/warm-up/.*");
      eventually(() -> assertThat(balancer.hasMetAll()).isTrue());
    }

    page.shows("#warm-message", "Warmed 1 account.");
  }
}
