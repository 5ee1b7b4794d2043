package org.balanceservice.web;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;
import org.balanceservice.ledger.rules.Account;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Money;
import org.balanceservice.ledger.rules.Problem;
import org.springframework.boot.jackson.autoconfigure.JsonMapperBuilderCustomizer;
import org.springframework.core.Nullness;
import org.springframework.stereotype.Component;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.cfg.CoercionAction;
import tools.jackson.databind.cfg.CoercionInputShape;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.AnnotatedParameter;
import tools.jackson.databind.introspect.NopAnnotationIntrospector;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.ser.std.ToStringSerializer;
import tools.jackson.databind.type.LogicalType;

/**
 * Makes Jackson read a body as it was written or refuse it. A record's component is required unless
 * it is {@code @Nullable}, and a {@code BigDecimal} is an amount, which never meets a double.
 */
@Component
final class StrictJson implements JsonMapperBuilderCustomizer {
  @Override
  public void customize(JsonMapper.Builder json) {
    json.enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
        .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
        .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
        .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
        .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
        .withCoercionConfig(
            LogicalType.Textual,
            text ->
                Stream.of(
                        CoercionInputShape.Integer,
                        CoercionInputShape.Float,
                        CoercionInputShape.Boolean)
                    .forEach(shape -> text.setCoercion(shape, CoercionAction.Fail)))
        .withConfigOverride(
            List.class, list -> list.setNullHandling(JsonSetter.Value.forContentNulls(Nulls.FAIL)))
        .addModule(
            new SimpleModule("strict") {
              @Override
              public void setupModule(SetupContext context) {
                super.setupModule(context);
                context.appendAnnotationIntrospector(new NotNullByDefault());
              }
            }.addDeserializer(BigDecimal.class, new AmountReader())
                .addSerializer(BigDecimal.class, new AmountWriter())
                .addSerializer(Account.class, new AccountWriter())
                .addSerializer(AccountId.class, ToStringSerializer.instance));
  }

  /** Whether a record's component may be left out, or be null. */
  static boolean isOptional(RecordComponent component) {
    return Nullness.forMethodReturnType(component.getAccessor()) == Nullness.NULLABLE;
  }

  private static final class NotNullByDefault extends NopAnnotationIntrospector {
    private static final long serialVersionUID = 1L;

    @Override
    public JsonSetter.Value findSetterInfo(MapperConfig<?> config, Annotated member) {
      return member instanceof AnnotatedParameter parameter
              && parameter.getDeclaringClass().isRecord()
              && !isOptional(
                  parameter.getDeclaringClass().getRecordComponents()[parameter.getIndex()])
          ? JsonSetter.Value.forValueNulls(Nulls.FAIL)
          : JsonSetter.Value.empty();
    }
  }

  private static final class AmountReader extends ValueDeserializer<BigDecimal> {
    @Override
    public BigDecimal deserialize(JsonParser parser, DeserializationContext context) {
      JsonToken token = parser.currentToken();
      if (token.isStructStart()) {
        return context.reportInputMismatch(this, "Not an amount");
      } else if (token.isBoolean()) {
        throw Problem.INVALID_AMOUNT.because(
            "The field '" + parser.currentName() + "' must be a string or a number.");
      }
      return Money.parseAmount(parser.getString());
    }
  }

  private static final class AccountWriter extends ValueSerializer<Account> {
    @Override
    public void serialize(Account account, JsonGenerator json, SerializationContext context) {
      json.writeRawValue(new String(account.json(), StandardCharsets.ISO_8859_1));
    }
  }

  private static final class AmountWriter extends ValueSerializer<BigDecimal> {
    @Override
    public void serialize(BigDecimal amount, JsonGenerator json, SerializationContext context) {
      json.writeString(amount.toPlainString());
    }
  }
}
