package org.balanceservice.ledger.batches;

import java.util.ArrayList;
import java.util.List;
import org.balanceservice.api.BodyFaults;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Refusal;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.util.TokenBuffer;

/** Reads each operation by itself, so that a bad one fails alone. It stops early at too many. */
final class OperationsReader extends ValueDeserializer<List<Operation>> {
  private static final int MAX_OPERATIONS = 5_000;

  /** A transfer of 100 legs has a tenth as many. */
  private static final int MAX_TOKENS = 10_000;

  @Override
  public List<Operation> deserialize(JsonParser json, DeserializationContext context) {
    if (!json.isExpectedStartArrayToken()) {
      return context.reportInputMismatch(this, "Not an array");
    }
    List<Operation> operations = new ArrayList<>();
    while (json.nextToken() != JsonToken.END_ARRAY) {
      if (operations.size() == MAX_OPERATIONS) {
        throw Problem.TOO_LARGE.because("A batch may have 5,000 operations. Split it.");
      }
      operations.add(read(copyValue(json, context), context));
    }
    if (operations.isEmpty()) {
      throw Problem.INVALID_BODY.because("A batch has 1 to 5,000 operations.");
    }
    return operations;
  }

  private static TokenBuffer copyValue(JsonParser json, DeserializationContext context) {
    TokenBuffer tokens = context.bufferForInputBuffering(json);
    int depth = 0;
    for (int count = 0; count < MAX_TOKENS; count++) {
      JsonToken token = count == 0 ? json.currentToken() : json.nextToken();
      tokens.copyCurrentEvent(json);
      depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
      if (depth == 0) {
        return tokens;
      }
    }
    throw Problem.TOO_LARGE.because("An operation is far larger than a transfer of 100 legs.");
  }

  private static Operation read(TokenBuffer tokens, DeserializationContext context) {
    if (tokens.firstToken() != JsonToken.START_OBJECT) {
      return refused(Operation.OneOf.notOne());
    }
    try {
      var written = context.readValue(tokens.asParserOnFirstToken(context), Operation.OneOf.class);
      return actor -> written.chosen().command(actor);
    } catch (JacksonException e) {
      return refused(
          BodyFaults.refusalFor(e, () -> context.readTree(tokens.asParserOnFirstToken(context))));
    }
  }

  private static Operation refused(Refusal refusal) {
    return actor -> {
      throw refusal;
    };
  }
}
