package org.balanceservice.web;

import com.google.common.collect.Sets;
import io.swagger.v3.core.converter.AnnotatedType;
import io.swagger.v3.core.converter.ModelConverter;
import io.swagger.v3.core.converter.ModelConverterContext;
import io.swagger.v3.core.util.Json;
import io.swagger.v3.oas.models.media.JsonSchema;
import io.swagger.v3.oas.models.media.Schema;
import java.lang.reflect.RecordComponent;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.balanceservice.api.BodyFaults;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.web.bind.annotation.RestController;

/** Names records for OpenAPI, and marks what is required by the rule of {@link StrictJson}. */
@Component
@SuppressWarnings({"rawtypes", "unchecked"}) // As swagger's own interface is.
final class RecordSchemas implements ModelConverter {
  @Override
  public @Nullable Schema resolve(
      AnnotatedType type, ModelConverterContext context, Iterator<ModelConverter> chain) {
    Class<?> raw = Json.mapper().constructType(type.getType()).getRawClass();
    Class<?> outer = raw.getEnclosingClass();
    if (raw.isRecord()
        && outer != null
        && !outer.isAnnotationPresent(RestController.class)
        && !raw.isAnnotationPresent(io.swagger.v3.oas.annotations.media.Schema.class)) {
      // Schemas share one namespace, in which one "Status" would silently replace another.
      type.setName(outer.getSimpleName() + raw.getSimpleName());
    }
    Schema resolved = chain.hasNext() ? chain.next().resolve(type, context, chain) : null;
    if (resolved != null && raw.isRecord()) {
      String ref = resolved.get$ref();
      Schema model =
          ref == null
              ? resolved
              : context.getDefinedModels().get(ref.substring(ref.lastIndexOf('/') + 1));
      if (model != null && model.getProperties() != null) {
        for (RecordComponent component : raw.getRecordComponents()) {
          mark(model, component);
        }
      }
    }
    return resolved;
  }

  private static void mark(Schema model, RecordComponent component) {
    String name = BodyFaults.nameOf(component);
    if (!(model.getProperties().get(name) instanceof Schema property)) {
      return;
    }
    if (!StrictJson.isOptional(component)) {
      if (model.getRequired() == null || !model.getRequired().contains(name)) {
        model.addRequiredItem(name);
      }
    } else if (property.get$ref() != null) {
      Schema nothing = new JsonSchema().types(Set.of("null"));
      model.addProperty(
          name,
          new JsonSchema().anyOf(List.of(new JsonSchema().$ref(property.get$ref()), nothing)));
    } else if (property.getTypes() != null) {
      property.setTypes(new LinkedHashSet<>(Sets.union(property.getTypes(), Set.of("null"))));
    }
  }
}
