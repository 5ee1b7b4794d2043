package org.balanceservice.ledger.rules;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import java.math.BigDecimal;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A request that is not served. It is an answer, not a defect, so it carries no stack trace. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final Problem problem;
  private final String detail;
  private final ImmutableMap<String, Object> facts;

  Refusal(Problem problem, String detail, ImmutableMap<String, Object> facts) {
    super(detail, null, false, false);
    this.problem = problem;
    this.detail = detail;
    this.facts = facts;
  }

  /** A caller's text, quoted and cut to a length that suits a message. */
  public static String quote(String text) {
    return "'" + Ascii.truncate(text, 70, "...") + "'";
  }

  /** The same refusal, with the part of the request that it is about. */
  public Refusal about(String part) {
    return new Refusal(problem, part + ": " + detail, facts);
  }

  /** The same refusal, with the account that stands in the way. */
  public Refusal on(AccountId account) {
    return with("accountId", account.value());
  }

  /** The same refusal, with the leg of a transfer that it is about, counted from 1. */
  public Refusal atLeg(int number) {
    return with("leg", number);
  }

  /** The refusal of an atomic batch, for its operation at this index, counted from 0. */
  public Refusal atOperation(int index) {
    return with("index", index);
  }

  Refusal withAvailable(BigDecimal amount) {
    return with("available", amount.toPlainString());
  }

  public Problem problem() {
    return problem;
  }

  /** The problem's own. But whatever is wrong with an operation, its atomic batch gets 422. */
  public int status() {
    return facts.containsKey("index") && problem.status() < 500 ? 422 : problem.status();
  }

  public String detail() {
    return detail;
  }

  /** The fields that a program can act on, by their names in the problem document. */
  public Map<String, Object> facts() {
    return facts;
  }

  public @Nullable AccountId account() {
    return facts.get("accountId") instanceof String id ? new AccountId(id) : null;
  }

  private Refusal with(String name, Object value) {
    return new Refusal(
        problem,
        detail,
        ImmutableMap.<String, Object>builder().putAll(facts).put(name, value).buildKeepingLast());
  }
}
