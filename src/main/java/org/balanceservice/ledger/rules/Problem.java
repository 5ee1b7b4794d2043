package org.balanceservice.ledger.rules;

import com.google.common.collect.ImmutableMap;
import java.util.Locale;

/** Every cause for which a request can fail. The lower-case name is the stable error code. */
public enum Problem {
  INVALID_ACCOUNT_ID(400),
  INVALID_TRANSFER_ID(400),
  INVALID_HOLD_ID(400),
  INVALID_AMOUNT(400),
  INVALID_CURRENCY(400),
  INVALID_BODY(400),
  UNKNOWN_FIELD(400),
  INVALID_HEADER(400),
  INVALID_PARAMETER(400),
  IDEMPOTENCY_KEY_REQUIRED(400),
  TOO_MANY_IDS(400),
  MALFORMED_REQUEST(400),
  UNAUTHORIZED(401),
  INSUFFICIENT_SCOPE(403),
  LOOPBACK_ONLY(403),
  ACCOUNT_NOT_FOUND(404),
  TRANSFER_NOT_FOUND(404),
  HOLD_NOT_FOUND(404),
  NOT_FOUND(404),
  METHOD_NOT_ALLOWED(405),
  NOT_ACCEPTABLE(406),
  DATABASE_REFUSED(409),
  PRECONDITION_FAILED(412),
  TOO_LARGE(413),
  UNSUPPORTED_MEDIA_TYPE(415),
  AMOUNT_TOO_PRECISE(422),
  AMOUNT_TOO_LARGE(422),
  NEGATIVE_BALANCE(422),
  NEGATIVE_AMOUNT(422),
  ZERO_AMOUNT(422),
  INSUFFICIENT_FUNDS(422),
  CURRENCY_MISMATCH(422),
  BALANCE_NOT_ZERO(422),
  SAME_ACCOUNT(422),
  ACCOUNT_FROZEN(422),
  OPEN_HOLDS(422),
  TERMS_MISMATCH(422),
  HOLD_ENDED(422),
  CAPTURE_EXCEEDS_HOLD(422),
  REVERSAL_EXCEEDS_TRANSFER(422),
  CURRENCY_EXISTS(422),
  IDEMPOTENCY_KEY_REUSED(422),
  IMPORT_REJECTED(422),
  RATE_LIMITED(429),
  INTERNAL_ERROR(500),
  NO_LEASE(503),
  OVERLOADED(503),
  ACCOUNT_BUSY(503),
  ISSUER_UNAVAILABLE(503),
  DATABASE_UNAVAILABLE(503);

  private final int status;
  private final String code = name().toLowerCase(Locale.ROOT);

  Problem(int status) {
    this.status = status;
  }

  public int status() {
    return status;
  }

  public String code() {
    return code;
  }

  /** A refusal for this cause, with a sentence for the caller. */
  public Refusal because(String detail) {
    return new Refusal(this, detail, ImmutableMap.of());
  }
}
