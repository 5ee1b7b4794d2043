package org.balanceservice.web;

import com.google.common.base.Ascii;
import com.google.common.primitives.Longs;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.balanceservice.account.Money;
import org.balanceservice.account.Problem;
import org.balanceservice.account.Refusal;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.json.JsonFactory;

/** A request's JSON object. Numbers stay as they were written, so that no amount meets a double. */
final class JsonBody {
  private static final int MAX_BYTES = 1 << 20;
  private static final JsonFactory JSON =
      JsonFactory.builder().enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION).build();

  /** A scalar has one text, and an array one for each of its strings. */
  private record Value(JsonToken token, List<String> texts) {}

  private final Map<String, Value> fields = new HashMap<>();

  private JsonBody() {}

  /** Refuses any field that is not among the known ones. A null counts as left out. */
  static JsonBody read(HttpServletRequest request, String... known) {
    JsonBody body = new JsonBody();
    try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), bytes(request))) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        throw invalid("The body must be a JSON object.");
      }
      for (String name = parser.nextName(); name != null; name = parser.nextName()) {
        if (!Arrays.asList(known).contains(name)) {
          throw Problem.UNKNOWN_FIELD.because(
              "The field "
                  + Refusal.quote(name)
                  + " is unknown. The fields are: "
                  + String.join(", ", known)
                  + ".");
        }
        JsonToken token = parser.nextToken();
        if (token != JsonToken.VALUE_NULL) {
          body.fields.put(name, new Value(token, texts(parser, name)));
        }
      }
      if (parser.nextToken() != null) {
        throw invalid("The body goes on after its JSON object.");
      }
    } catch (JacksonException e) {
      throw invalid(
          "The body is not valid JSON: " + Ascii.truncate(e.getOriginalMessage(), 120, "..."));
    }
    return body;
  }

  BigDecimal amount(String name) {
    Value value = fields.get(name);
    if (value == null) {
      throw invalid("The field '" + name + "' is required.");
    } else if (value.token != JsonToken.VALUE_STRING && !value.token.isNumeric()) {
      throw Problem.INVALID_AMOUNT.because(
          "The field '" + name + "' must be a string or a number.");
    }
    return Money.parseAmount(value.texts.get(0));
  }

  Optional<String> text(String name) {
    return typed(name, JsonToken.VALUE_STRING, "a string").map(texts -> texts.get(0));
  }

  Optional<Long> whole(String name) {
    return typed(name, JsonToken.VALUE_NUMBER_INT, "a whole number")
        .map(
            texts -> {
              Long number = Longs.tryParse(texts.get(0));
              if (number == null) {
                throw invalid("The field '" + name + "' is out of range.");
              }
              return number;
            });
  }

  Optional<List<String>> strings(String name) {
    return typed(name, JsonToken.START_ARRAY, "an array of strings");
  }

  static Refusal invalid(String detail) {
    return Problem.INVALID_BODY.because(detail);
  }

  private Optional<List<String>> typed(String name, JsonToken token, String kind) {
    Value value = fields.get(name);
    if (value != null && value.token != token) {
      throw invalid("The field '" + name + "' must be " + kind + ".");
    }
    return Optional.ofNullable(value).map(Value::texts);
  }

  private static List<String> texts(JsonParser parser, String name) {
    if (parser.currentToken().isScalarValue()) {
      return List.of(parser.getString());
    }
    List<String> texts = new ArrayList<>();
    while (parser.nextToken() == JsonToken.VALUE_STRING) {
      texts.add(parser.getString());
    }
    if (parser.currentToken() != JsonToken.END_ARRAY) {
      throw invalid(
          "The field '" + name + "' holds an object, or an array of something other than strings.");
    }
    return texts;
  }

  private static byte[] bytes(HttpServletRequest request) {
    long declared = request.getContentLengthLong();
    if (declared <= MAX_BYTES) {
      try {
        byte[] bytes =
            request.getInputStream().readNBytes(declared < 0 ? MAX_BYTES + 1 : (int) declared);
        if (bytes.length <= MAX_BYTES) {
          return bytes;
        }
      } catch (IOException e) {
        throw invalid("The body did not arrive whole.");
      }
    }
    throw Problem.TOO_LARGE.because("A JSON body may be 1 MiB at most.");
  }
}
