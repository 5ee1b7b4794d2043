package org.balanceservice.ledger;

import static org.balanceservice.web.Client.json;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.testing.Answer;
import org.balanceservice.testing.Api;

/**
 * The table of write endpoints. {@link EveryWriteContract} holds each row to every promise, and
 * fails while an endpoint is missing here.
 *
 * <p>In a path or a body, {@code PAYER} and {@code PAYEE} stand for accounts with 100.00 each,
 * {@code EMPTY} for one with nothing, {@code HELD} for a hold of 60.00 on the payer, {@code PAID}
 * for a transfer of 20.00 from the payee to the payer, and {@code FRESH} for an id that nothing has
 * yet.
 */
enum Write {
  OPEN(
      "POST /balance",
      "",
      Identity.KEY,
      "FRESH",
      "{'accountId':'FRESH','currency':'CNY','reference':'a'}",
      "{'accountId':'FRESH','currency':'EUR','reference':'a'}",
      "{'accountId':'FRESH','currency':'CNY','reference':'b'}"),
  SET(
      "PUT /balance/{id}",
      "PAYER",
      Identity.KEY,
      "PAYER",
      "{'balance':70,'reference':'a'}",
      "{'balance':71,'reference':'a'}",
      "{'balance':70}",
      "{'balance':70,'reference':'a','currency':'EUR'}",
      "{'balance':70,'reference':'a','creditLimit':5}",
      "{'balance':70,'reference':'a','frozen':true}",
      "{'balance':70,'reference':'a','version':4}"),
  ADJUST(
      "POST /balance/{id}/adjustments",
      "PAYER",
      Identity.KEY,
      "PAYER",
      "{'amount':-5,'reference':'a'}",
      "{'amount':5,'reference':'a'}",
      "{'amount':-5,'reference':'b'}",
      "{'amount':-5,'reference':'a','currency':'EUR'}"),
  PATCH(
      "PATCH /balance/{id}",
      "PAYER",
      Identity.KEY,
      "PAYER",
      "{'creditLimit':5,'reference':'a'}",
      "{'creditLimit':6,'reference':'a'}",
      "{'creditLimit':5,'reference':'b'}",
      "{'creditLimit':5,'reference':'a','frozen':false}"),
  DELETE("DELETE /balance/{id}", "EMPTY", Identity.KEY, "EMPTY", "{}"),
  TRANSFER(
      "PUT /transfers/{id}",
      "FRESH",
      Identity.OWN_ID,
      "PAYER PAYEE",
      "{'legs':[{'from':'PAYER','to':'PAYEE','amount':5}],'reference':'a'}",
      "{'legs':[{'from':'PAYER','to':'PAYEE','amount':6}],'reference':'a'}",
      "{'legs':[{'from':'PAYER','to':'EMPTY','amount':5}],'reference':'a'}",
      "{'legs':[{'from':'PAYEE','to':'PAYER','amount':5}],'reference':'a'}",
      "{'legs':[{'from':'PAYER','to':'PAYEE','amount':5}],'reference':'b'}"),
  DRAW(
      "PUT /transfers/{id}",
      "FRESH",
      Identity.OWN_ID,
      "PAYER PAYEE",
      "{'legs':[{'hold':'HELD','to':'PAYEE','amount':60}]}",
      "{'legs':[{'hold':'HELD','to':'PAYEE','amount':59}]}",
      "{'legs':[{'hold':'FRESH','to':'PAYEE','amount':60}]}",
      "{'legs':[{'from':'PAYER','to':'PAYEE','amount':60}]}"),
  REVERSE(
      "PUT /transfers/{id}",
      "FRESH",
      Identity.OWN_ID,
      "PAYER PAYEE",
      "{'reverses':'PAID'}",
      "{'reverses':'HELD'}",
      "{'reverses':'PAID','reference':'a'}",
      "{'reverses':'PAID','legs':[{'from':'PAYER','to':'PAYEE','amount':20}]}"),
  REVERSE_A_PART(
      "PUT /transfers/{id}",
      "FRESH",
      Identity.OWN_ID,
      "PAYER PAYEE",
      "{'reverses':'PAID','legs':[{'from':'PAYER','to':'PAYEE','amount':5}]}",
      "{'reverses':'PAID','legs':[{'from':'PAYER','to':'PAYEE','amount':6}]}",
      "{'legs':[{'from':'PAYER','to':'PAYEE','amount':5}]}",
      "{'reverses':'PAID'}"),
  HOLD(
      "PUT /holds/{id}",
      "FRESH",
      Identity.OWN_ID,
      "PAYER",
      "{'accountId':'PAYER','amount':5,'reference':'a'}",
      "{'accountId':'PAYEE','amount':5,'reference':'a'}",
      "{'accountId':'PAYER','amount':6,'reference':'a'}",
      "{'accountId':'PAYER','amount':5,'reference':'b'}",
      "{'accountId':'PAYER','amount':5,'reference':'a','expiresInSeconds':60}"),
  CAPTURE(
      "POST /holds/{id}/capture",
      "HELD",
      Identity.ENDING,
      "PAYER PAYEE",
      "{'amount':30,'to':'PAYEE','reference':'parcel 1'}",
      "{'amount':30,'to':'PAYEE','reference':'parcel 2'}",
      "{'amount':30,'to':'PAYEE'}",
      "{'amount':29,'to':'PAYEE','reference':'parcel 1'}",
      "{'to':'PAYEE','reference':'parcel 1'}",
      "{'amount':30,'to':'EMPTY','reference':'parcel 1'}",
      "{'amount':30,'reference':'parcel 1'}"),
  VOID(
      "POST /holds/{id}/void",
      "HELD",
      Identity.ENDING,
      "PAYER",
      "{'reference':'a'}",
      "{'reference':'b'}",
      "{}");

  /**
   * These take no key and no condition. {@link BatchContract} and {@link MetadataContract} hold
   * theirs to the promises.
   */
  static final Set<String> WITHOUT_HEADERS =
      Set.of(
          "POST /batch",
          "PUT /balance/{id}/metadata",
          "PUT /transfers/{id}/metadata",
          "POST /admin/import",
          "POST /admin/audit",
          "POST /admin/warm-up",
          "POST /admin/cache/flush",
          "PUT /admin/currencies/{code}");

  /** What makes two requests one, and the refusal of another request in its place. */
  enum Identity {
    KEY(Problem.IDEMPOTENCY_KEY_REUSED),
    OWN_ID(Problem.IDEMPOTENCY_KEY_REUSED),
    ENDING(Problem.HOLD_ENDED);

    final Problem taken;

    Identity(Problem taken) {
      this.taken = taken;
    }
  }

  /** The ids that stand in for the table's words. */
  record Scene(String payer, String payee, String empty, String held, String paid, String fresh) {
    String fill(String text) {
      return text.replace("PAYER", payer)
          .replace("PAYEE", payee)
          .replace("EMPTY", empty)
          .replace("HELD", held)
          .replace("PAID", paid)
          .replace("FRESH", fresh);
    }
  }

  final String endpoint;
  final Identity identity;
  final String body;
  private final String id;
  private final String changed;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  final List<String> otherBodies;

  /** Each of the other bodies differs from the first in one field. */
  Write(
      String endpoint,
      String id,
      Identity identity,
      String changed,
      String body,
      String... otherBodies) {
    this.endpoint = endpoint;
    this.id = id;
    this.identity = identity;
    this.changed = changed;
    this.body = body;
    this.otherBodies = List.of(otherBodies);
  }

  List<String> changedAccounts(Scene scene) {
    return List.of(scene.fill(changed).split(" "));
  }

  Answer send(Api api, Scene scene) {
    return send(api, scene, "", body);
  }

  Answer send(Api api, Scene scene, String query, String sentBody) {
    String[] methodAndPath = scene.fill(endpoint.replace("{id}", id)).split(" ", 2);
    return api.send(methodAndPath[0], methodAndPath[1] + query, json(scene.fill(sentBody)));
  }

  /** The same request as an operation of a batch. */
  String operation(Scene scene, String sentBody, String key) {
    boolean transfers = endpoint.equals(TRANSFER.endpoint);
    String kind =
        this == ADJUST ? "adjustment" : transfers ? "transfer" : name().toLowerCase(Locale.ROOT);
    String idField = this == ADJUST ? "accountId" : transfers ? "transferId" : "holdId";
    String named = this == OPEN ? "" : "'%s':'%s',".formatted(idField, id);
    String fields = sentBody.equals("{}") ? "}" : "," + sentBody.substring(1);
    return scene.fill("{'%s':{%s'idempotencyKey':'%s'%s}".formatted(kind, named, key, fields));
  }
}
