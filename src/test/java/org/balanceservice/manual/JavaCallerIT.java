package org.balanceservice.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.math.BigDecimal;
import org.balanceservice.manual.Examples.Example;
import org.balanceservice.manual.LossyProxy.Exchange;
import org.balanceservice.manual.LossyProxy.Loss;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.ServiceContext;
import org.balanceservice.testing.Setup;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The client of {@code docs/java.md}, behind a proxy that loses answers. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class JavaCallerIT {
  private static final String KEY = "the-key-of-the-shop-0123456789abcdef";
  private static final BigDecimal TEN = new BigDecimal("10.00");

  private Examples examples;
  private ServiceContext service;
  private Api direct;
  private LossyProxy proxy;
  private Example client;

  @BeforeAll
  void start() throws IOException {
    examples = Examples.of(Page.of("java.md"));
    service = Setup.of().set("balance.callers.write", "shop:" + KEY).start();
    direct = service.api().withKey(KEY);
  }

  @BeforeEach
  void connect() {
    proxy = new LossyProxy(service.api());
    client = examples.create("BalanceClient", proxy.url(), KEY);
  }

  @AfterEach
  void disconnect() {
    proxy.close();
  }

  @AfterAll
  void stop() {
    service.close();
  }

  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.EXCLUDE,
      names = {"NONE", "UNAUTHORIZED", "INTERNAL_ERROR"})
  void anAdjustmentWhoseAnswerIsLostCountsOnce(Loss loss) {
    String id = "lost-" + loss;
    direct.put(id, "1").expect(201);
    proxy.loseOnce(loss);

    assertThat(client.call("adjust", id, "credit", TEN))
        .hasFieldOrPropertyWithValue("balance", new BigDecimal("11.00"));

    assertThat(proxy.exchanges().get(0)).matches(Exchange::lostAfterItsCommit);
    assertThat(proxy.exchanges()).last().matches(Exchange::replayed);
    assertThat(direct.get(id).balance()).isEqualTo("11.00");
  }

  @Test
  void everyCallOutlastsALostAnswerAndKeepsIdsAndAmountsExact() {
    String from = "pat+shop@example.com";
    String to = "auth0|64f1";

    proxy.loseOnce(Loss.HANG_UP);
    client.call("openWith", from, new BigDecimal("999999999999999999.99"), "EUR");
    proxy.loseOnce(Loss.HANG_UP);
    client.call("open", to, "EUR");
    proxy.loseOnce(Loss.HANG_UP);
    client.call("transfer", "a+b|c@d", from, to, TEN);
    proxy.loseOnce(Loss.HALF_A_BODY);

    assertThat(client.call("read", from))
        .hasFieldOrPropertyWithValue("accountId", from)
        .hasFieldOrPropertyWithValue("balance", new BigDecimal("999999999999999989.99"));
    assertThat(client.call("read", to)).hasFieldOrPropertyWithValue("balance", TEN);
    assertThat(proxy.exchanges())
        .filteredOn(Exchange::lostAfterItsCommit)
        .extracting(Exchange::path)
        .startsWith("/balance/pat%2Bshop%40example.com", "/balance", "/transfers/a%2Bb%7Cc%40d");
  }

  @Test
  void aRefusalHasItsCodeAndIsRepeatedOnlyIfItBreaksOff() {
    direct.put("poor", "1").expect(201);
    proxy.loseOnce(Loss.HALF_A_BODY);

    assertThatThrownBy(() -> client.call("adjust", "poor", "debit", TEN.negate()))
        .isInstanceOf(examples.type("BalanceClient$Refused"))
        .hasFieldOrPropertyWithValue("code", "insufficient_funds");

    assertThat(proxy.exchanges()).hasSize(2);
  }

  @ParameterizedTest
  @EnumSource(names = {"UNAUTHORIZED", "INTERNAL_ERROR"})
  void anAnswerThatNeedsAnOperatorIsNeitherRepeatedNorARefusal(Loss loss) {
    proxy.loseOnce(loss);

    assertThatThrownBy(() -> client.call("open", "stuck-" + loss, "EUR"))
        .isInstanceOf(examples.type("BalanceClient$Unconfirmed"));

    assertThat(proxy.exchanges()).hasSize(1);
  }

  @Test
  void aPaymentIsPendingWhenRetriesRunOutAndCountsOnceWhenItIsRepeated() {
    direct.put("buyer", "15").expect(201);
    direct.put("seller", "0").expect(201);
    Example checkout = examples.create("Checkout", client.target());

    proxy.lose(() -> Loss.BAD_GATEWAY);
    assertThat(checkout.call("pay", 1, "buyer", "seller", TEN)).hasToString("PENDING");
    assertThat(proxy.exchanges()).hasSize(6);
    assertThat(direct.get("seller").balance()).isEqualTo("10.00");

    proxy.lose(() -> Loss.NONE);
    assertThat(checkout.call("pay", 1, "buyer", "seller", TEN)).hasToString("PAID");
    assertThat(checkout.call("pay", 2, "buyer", "seller", TEN)).hasToString("DECLINED");
    assertThat(direct.batch("buyer", "seller").json().findValuesAsString("balance"))
        .containsExactly("5.00", "10.00");
  }
}
