package org.balanceservice.checker;

import static org.balanceservice.checker.Seen.UNSAID;

import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Finds what the service's answers say of accounts. */
final class Bodies {
  private static final Pattern FUNDS =
      Pattern.compile("Account (\\S+) (?:holds|has) (-?[\\d.]*\\d)");
  private static final Pattern VERSION = Pattern.compile("Account (\\S+) .*at version (\\d+)");

  private Bodies() {}

  /** Nearly all answers are of this kind, so it is searched and not parsed. */
  static Seen account(String id, String json) {
    String version = number(json, "\"version\":");
    String balance = number(json, "\"balance\":");
    if (version == null || balance == null) {
      throw new AssertionError("Not an account: " + json);
    }
    String available = number(json, "\"available\":");
    return new Seen(
        id,
        true,
        Long.parseLong(version),
        cents(balance),
        available == null ? UNSAID : cents(available));
  }

  /** The {@code balances} of a batch, a listing or a transfer. The other ids are absent. */
  static List<Seen> balances(List<String> ids, String json) {
    var found = new HashMap<String, Seen>();
    for (JsonNode balance : parse(json).required("balances")) {
      String id = balance.required("accountId").asString();
      found.put(id, account(id, balance.toString()));
    }
    return inOrder(ids, found);
  }

  static Seen newestChange(String id, String json) {
    JsonNode change = parse(json).required("changes").required(0);
    long version = change.required("version").asLong();
    return change.required("kind").asString().equals("delete")
        ? Seen.deletion(id, version)
        : Seen.state(id, version, cents(change.required("balance").asString()));
  }

  static List<Seen> export(List<String> ids, String csv) {
    var found = new HashMap<String, Seen>();
    csv.lines()
        .map(row -> (row.startsWith("'") ? row.substring(1) : row).split(",", 3))
        .filter(cells -> ids.contains(cells[0]))
        .forEach(cells -> found.put(cells[0], Seen.state(cells[0], UNSAID, cents(cells[1]))));
    return inOrder(ids, found);
  }

  /** What a refusal reports of one of these accounts. Fails on a code that no step provokes. */
  static List<Seen> refusal(List<String> ids, String json) {
    JsonNode problem = parse(json);
    String detail = problem.required("detail").asString();
    return switch (problem.required("code").asString()) {
      case "insufficient_funds", "balance_not_zero" -> {
        Matcher funds = find(FUNDS, detail);
        yield List.of(new Seen(funds.group(1), true, UNSAID, UNSAID, cents(funds.group(2))));
      }
      case "precondition_failed" -> {
        Matcher version = find(VERSION, detail);
        yield List.of(Seen.state(version.group(1), Long.parseLong(version.group(2)), UNSAID));
      }
      case "account_not_found" -> List.of(Seen.absence(named(ids, detail)));
      case "hold_ended",
          "hold_not_found",
          "capture_exceeds_hold",
          "transfer_not_found",
          "reversal_exceeds_transfer" ->
          List.of();
      default -> throw new AssertionError("An unexpected refusal: " + json);
    };
  }

  /** The request to a transfer's or a hold's path, as an operation of a batch. */
  static String operation(String path, String json) {
    String[] steps = path.split("/", -1);
    String thing = steps[1].equals("holds") ? "hold" : "transfer";
    return "{\"%s\":{\"%sId\":\"%s\",%s}"
        .formatted(steps.length > 3 ? steps[3] : thing, thing, steps[2], json.substring(1));
  }

  static JsonNode parse(String json) {
    return JsonMapper.shared().readTree(json);
  }

  static long cents(String amount) {
    return new BigDecimal(amount).movePointRight(2).longValueExact();
  }

  static String amount(long cents) {
    return BigDecimal.valueOf(cents, 2).toPlainString();
  }

  private static List<Seen> inOrder(List<String> ids, Map<String, Seen> found) {
    return ids.stream().map(id -> found.getOrDefault(id, Seen.absence(id))).toList();
  }

  private static String named(List<String> ids, String detail) {
    return ids.stream().filter(detail::contains).findFirst().orElseThrow();
  }

  private static Matcher find(Pattern pattern, String detail) {
    Matcher matcher = pattern.matcher(detail);
    if (!matcher.find()) {
      throw new AssertionError("No " + pattern + " in: " + detail);
    }
    return matcher;
  }

  /** A number in compact JSON, quoted or not, or null. */
  private static String number(String json, String label) {
    int at = json.indexOf(label);
    if (at < 0) {
      return null;
    }
    int start = at + label.length() + (json.charAt(at + label.length()) == '"' ? 1 : 0);
    int end = start;
    while ("\",}".indexOf(json.charAt(end)) < 0) {
      end++;
    }
    return json.substring(start, end);
  }
}
