package org.balanceservice.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.base.Ascii;
import com.google.common.base.Joiner;
import com.google.common.base.Throwables;
import com.google.common.collect.Iterables;
import java.lang.reflect.RecordComponent;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Refusal;
import tools.jackson.core.JacksonException;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.InputCoercionException;
import tools.jackson.databind.DatabindException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.exc.UnrecognizedPropertyException;

/** Says why Jackson could not read a body, in the API's own terms. */
public final class BodyFaults {
  private BodyFaults() {}

  /** The body is asked for only where it may show a misspelt field. */
  public static Refusal refusalFor(JacksonException failure, Supplier<JsonNode> body) {
    Refusal refusal = cause(failure, body);
    List<JacksonException.Reference> path = failure.getPath();
    int leg = 1 + Iterables.indexOf(path, step -> "legs".equals(step.getPropertyName()));
    return leg > 0 && leg < path.size() ? refusal.atLeg(path.get(leg).getIndex() + 1) : refusal;
  }

  public static Refusal notOneObject() {
    return Problem.INVALID_BODY.because(
        "The body must be one JSON object, and nothing that goes on after it.");
  }

  /** The name that a record's component has in JSON. */
  public static String nameOf(RecordComponent component) {
    JsonProperty renamed = component.getAccessor().getAnnotation(JsonProperty.class);
    return renamed == null || renamed.value().isEmpty() ? component.getName() : renamed.value();
  }

  private static Refusal cause(JacksonException e, Supplier<JsonNode> body) {
    if (Throwables.getRootCause(e) instanceof Refusal refusal) {
      return refusal;
    } else if (!(e instanceof DatabindException || e instanceof InputCoercionException)) {
      TokenStreamLocation at = e.getLocation();
      return Problem.INVALID_BODY.because(
          "The body is not valid JSON%s: %s"
              .formatted(
                  at == null
                      ? ""
                      : " at line %d, column %d".formatted(at.getLineNr(), at.getColumnNr()),
                  Ascii.truncate(e.getOriginalMessage(), 120, "...")));
    } else if (e instanceof UnrecognizedPropertyException unknown) {
      return unknown(field(e.getPath()), unknown.getKnownPropertyIds());
    } else if (e.getPath().isEmpty()) {
      return notOneObject();
    }
    return misspelt(e.getPath(), body)
        .orElse(
            Problem.INVALID_BODY.because(
                "The field %s is missing, out of range or of the wrong type."
                    .formatted(Refusal.quote(field(e.getPath())))));
  }

  /** Jackson reports a record's missing field before the unknown one that was meant for it. */
  private static Optional<Refusal> misspelt(
      List<JacksonException.Reference> path, Supplier<JsonNode> body) {
    if (!(path.get(path.size() - 1).from() instanceof Class<?> type) || !type.isRecord()) {
      return Optional.empty();
    }
    JsonNode object;
    try {
      object = body.get();
    } catch (JacksonException | NumberFormatException furtherOn) {
      return Optional.empty();
    }
    for (JacksonException.Reference step : path.subList(0, path.size() - 1)) {
      String name = step.getPropertyName();
      object = name == null ? object.path(step.getIndex()) : object.path(name);
    }
    List<String> known = Stream.of(type.getRecordComponents()).map(BodyFaults::nameOf).toList();
    return object.propertyNames().stream()
        .filter(name -> !known.contains(name))
        .findFirst()
        .map(name -> unknown(name, known));
  }

  private static Refusal unknown(String field, Collection<?> known) {
    return Problem.UNKNOWN_FIELD.because(
        "The field %s is unknown. The fields are: %s."
            .formatted(Refusal.quote(field), Joiner.on(", ").join(known)));
  }

  /** Such as {@code legs[1].amount}. */
  private static String field(List<JacksonException.Reference> path) {
    return path.stream()
        .map(
            step ->
                step.getPropertyName() == null
                    ? "[" + step.getIndex() + "]"
                    : "." + step.getPropertyName())
        .collect(Collectors.joining())
        .replaceFirst("^\\.", "");
  }
}
