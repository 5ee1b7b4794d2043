import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.openapitools.client.ApiClient;
import org.openapitools.client.ApiException;
import org.openapitools.client.api.AccountsApi;
import org.openapitools.client.api.AdministrationApi;
import org.openapitools.client.api.HistoryApi;
import org.openapitools.client.api.MetadataApi;
import org.openapitools.client.api.TransfersAndHoldsApi;
import org.openapitools.client.model.Adjustment;
import org.openapitools.client.model.Hold;
import org.openapitools.client.model.HoldCapture;
import org.openapitools.client.model.NewAccount;
import org.openapitools.client.model.NewBalance;
import org.openapitools.client.model.NewBatch;
import org.openapitools.client.model.NewCurrency;
import org.openapitools.client.model.NewHold;
import org.openapitools.client.model.NewLeg;
import org.openapitools.client.model.NewTransfer;
import org.openapitools.client.model.Operation;
import org.openapitools.client.model.OperationRelease;
import org.openapitools.client.model.Terms;
import org.openapitools.client.model.WarmUpRequest;

/** A user's program on the generated client. GeneratedClientIT compiles and runs it. */
public class EveryOperation {
  private static final String BUYER = "client:buyer";
  private static final String SHOP = "client:shop";

  public static void main(String[] args) throws Exception {
    ApiClient client = new ApiClient();
    client.updateBaseUri(args[0]);
    accounts(new AccountsApi(client));
    payments(new TransfersAndHoldsApi(client));
    metadata(new MetadataApi(client));
    history(new HistoryApi(client));
    administration(new AdministrationApi(client));
  }

  private static void accounts(AccountsApi api) throws Exception {
    assertThat(api.addCurrency("GEMS", new NewCurrency().decimals(2)).getDecimals()).isEqualTo(2);
    assertThat(api.listCurrencies().getCurrencies()).anyMatch(c -> c.getCode().equals("GEMS"));
    api.openAccount(new NewAccount().accountId(SHOP).currency("GEMS"), null, null, null);
    api.setBalance(BUYER, new NewBalance().balance("100").currency("GEMS"), null, "*", null);
    api.adjustBalance(BUYER, "k", new Adjustment().amount("0.10"), "\"1\"", null);
    api.changeTerms(BUYER, new Terms().creditLimit("5"), null, null, null);
    assertThat(api.getBalance(BUYER, null, null, null, null).getAvailable()).isEqualTo("105.10");
    assertThat(api.getBalance(BUYER, null, OffsetDateTime.now(), null, null).getVersion())
        .isEqualTo(3);
    assertThat(api.getBalances(List.of(BUYER, SHOP, "nobody"), null).getBalances()).hasSize(2);
    assertThat(api.listAccounts("client:", null, 1, null).getNext()).isEqualTo(BUYER);
    api.openAccount(new NewAccount().accountId("client:gone"), null, null, null);
    api.deleteAccount("client:gone", null, null, null);
    assertThatExceptionOfType(ApiException.class)
        .isThrownBy(() -> api.getBalance("client:gone", null, null, null, null))
        .withMessageContaining("account_not_found");
  }

  private static void payments(TransfersAndHoldsApi api) throws Exception {
    NewLeg leg = new NewLeg().from(BUYER).to(SHOP).amount("10");
    api.makeTransfer("client-t", new NewTransfer().addLegsItem(leg), "paid");
    assertThat(api.getTransfer("client-t").getBalances().get(1).getBalance()).isEqualTo("10.00");
    assertThat(api.listTransfers(null, SHOP, null, null, null, null, null, null).getTransfers())
        .hasSize(1);
    api.placeHold("client-1", new NewHold().accountId(BUYER).amount("5"), null);
    NewHold brief = new NewHold().accountId(BUYER).amount("5").expiresInSeconds(600L);
    api.placeHold("client-2", brief, null);
    assertThat(api.listHolds(BUYER, null, null).getHolds()).hasSize(2);
    HoldCapture part = new HoldCapture().amount("4").to(SHOP);
    assertThat(api.captureHold("client-1", "captured", part).getCaptured()).isEqualTo("4.00");
    api.voidHold("client-2", null, null);
    var again = new Operation()._void(new OperationRelease().holdId("client-2"));
    assertThat(api.applyBatch(new NewBatch().addOperationsItem(again)).getResults())
        .singleElement()
        .matches(result -> result.getStatus() == 200 && result.getReplayed());
    assertThat(api.getHold("client-2").getState()).isEqualTo(Hold.StateEnum.VOIDED);
  }

  private static void metadata(MetadataApi api) throws Exception {
    api.setAccountMetadata(BUYER, Map.of("customer", "7"));
    assertThat(api.getAccountMetadata(BUYER)).containsEntry("customer", "7");
    api.setTransferMetadata("client-t", Map.of("order", "8"));
    assertThat(api.getTransferMetadata("client-t")).containsEntry("order", "8");
  }

  private static void history(HistoryApi api) throws Exception {
    assertThat(api.getHistory(SHOP, null, 1, null, null, null, null, null, null).getChanges())
        .singleElement()
        .matches(change -> change.getBalance().equals("14.00"));
    assertThat(api.getStatement(SHOP, null, null)).content().contains("closing", "14.00");
  }

  private static void administration(AdministrationApi api) throws Exception {
    String csv = "accountId,balance\nclient:csv,1.50\n";
    var report = api.importAccounts(csv, null, null, null, null, null, "GEMS", null, null, "skip");
    assertThat(report.getCreated()).isEqualTo(1);
    assertThat(report.getDifferences()).isEmpty();
    assertThat(api.exportAccounts(null)).content().contains("client:csv,1.50,GEMS");
    assertThat(api.getTotals(null, null).getTotals().get("GEMS").getBalance()).isEqualTo("101.60");
    assertThat(api.audit().getFaults()).isEmpty();
    api.startWarmUp(new WarmUpRequest().recent(1L));
    var job = api.startWarmUp(new WarmUpRequest().addIdsItem(SHOP)).getId();
    assertThat(api.getWarmUp(UUID.fromString(job)).getId()).isEqualTo(job);
    api.flushCaches();
    assertThat(api.getStatus().getReady()).isTrue();
    assertThat(api.getFleet().getInstances()).hasSize(1);
    assertThat(api.getCaller().getScope()).isEqualTo("admin");
  }
}
