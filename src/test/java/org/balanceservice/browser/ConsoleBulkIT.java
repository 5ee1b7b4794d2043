package org.balanceservice.browser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.browser.ConsolePage.eventually;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.Setup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

class ConsoleBulkIT extends ConsoleFixture {
  @TempDir Path directory;

  private void choose(String rows) throws IOException {
    Path file = Files.writeString(directory.resolve("accounts.csv"), "accountId,balance\n" + rows);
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
  void showsThePhaseOfAnImportThatIsHeldUp() throws IOException, SQLException {
    try (var database = PostgresServer.shared().newDatabase();
        var instance = Setup.of(database).start();
        var console = new ConsolePage(instance.port());
        var holder = database.connect();
        var statement = holder.createStatement()) {
      instance.api().put("held", "1").expect(201);
      holder.setAutoCommit(false);
      statement.execute("select 1 from account for update");
      choose("held,2\n");
      console.click("#overwrite");

      console.click("#import");
      eventually(
          () ->
              assertThat(console.find("#import-message").getText())
                  .matches("(Checking|Applying): [01] rows?"));
      assertThat(console.find("#import-progress").isDisplayed()).isTrue();

      holder.rollback();
      console.mentions("#import-message", "1 updated");
    }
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
  void warmsTheListedIdsAndTheRecentOnes() {
    api.put("warm-1", "1").expect(201);
    api.put("warm-2", "1").expect(201);

    page.type("#warm-ids", "warm-1, warm-2", Keys.ENTER);
    page.shows("#warm-message", "Warmed 2 accounts.");
    assertThat(api.get("warm-2").tier()).isEqualTo("near");

    page.type("#warm-recent", "1", Keys.ENTER);
    page.shows("#warm-message", "Warmed 1 account.");
  }
}
