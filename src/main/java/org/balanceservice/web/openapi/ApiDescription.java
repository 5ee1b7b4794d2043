package org.balanceservice.web.openapi;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.swagger.v3.core.util.Yaml31;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.Operation;
import io.swagger.v3.oas.models.headers.Header;
import io.swagger.v3.oas.models.media.Content;
import io.swagger.v3.oas.models.media.JsonSchema;
import io.swagger.v3.oas.models.media.MediaType;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.responses.ApiResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.balanceservice.account.Problem;
import org.springdoc.core.customizers.OpenApiCustomizer;
import org.springframework.core.io.ClassPathResource;
import org.springframework.stereotype.Component;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;

/**
 * Gives springdoc the description in {@code openapi.yaml}. There an operation only lists its error
 * codes, under {@code x-problems}, and this turns them into one response for each status.
 */
@Component
final class ApiDescription implements OpenApiCustomizer {
  private static final String PROBLEMS = "x-problems";
  private static final int MAX_ALIASES = 200;
  private static final Map<Integer, String> HEADER_BY_STATUS =
      Map.of(401, "WWW-Authenticate", 429, "Retry-After", 503, "Retry-After");

  @Override
  public void customise(OpenAPI served) {
    OpenAPI written = read();
    Map<?, ?> meanings = (Map<?, ?>) Objects.requireNonNull(written.getExtensions().get(PROBLEMS));
    written.getPaths().values().stream()
        .flatMap(path -> path.readOperations().stream())
        .forEach(operation -> addErrors(operation, meanings));
    served
        .info(written.getInfo())
        .servers(written.getServers())
        .security(written.getSecurity())
        .tags(written.getTags())
        .paths(written.getPaths())
        .components(written.getComponents());
  }

  private static void addErrors(Operation operation, Map<?, ?> meanings) {
    codes(Objects.requireNonNull(operation.getExtensions().remove(PROBLEMS)))
        .map(code -> Problem.valueOf(code.toUpperCase(Locale.ROOT)))
        .sorted()
        .collect(groupingBy(Problem::status, TreeMap::new, toList()))
        .forEach(
            (status, problems) ->
                describe(
                    operation
                        .getResponses()
                        .computeIfAbsent(status.toString(), unlisted -> new ApiResponse()),
                    status,
                    problems.stream().map(Problem::code).toList(),
                    meanings));
  }

  private static void describe(
      ApiResponse response, int status, List<String> codes, Map<?, ?> meanings) {
    Schema<?> narrowed =
        new JsonSchema()
            .addProperty("status", new JsonSchema()._const(status))
            .addProperty("code", new JsonSchema()._enum(List.copyOf(codes)));
    Schema<?> schema =
        new JsonSchema().addAllOfItem(new JsonSchema().$ref("Problem")).addAllOfItem(narrowed);
    response
        .description(
            codes.stream()
                .map(
                    code -> "- `" + code + "`: " + Objects.requireNonNull(meanings.get(code), code))
                .collect(joining("\n")))
        .content(
            new Content().addMediaType("application/problem+json", new MediaType().schema(schema)));
    String header = HEADER_BY_STATUS.get(status);
    if (header != null) {
      response.addHeaderObject(header, new Header().$ref(header));
    }
  }

  /** A list holds codes, and other lists that operations share. */
  private static Stream<String> codes(Object listed) {
    return listed instanceof List<?> list
        ? list.stream().flatMap(ApiDescription::codes)
        : Stream.of(listed.toString());
  }

  private static OpenAPI read() {
    LoaderOptions options = new LoaderOptions();
    options.setMaxAliasesForCollections(MAX_ALIASES);
    try (var yaml = new ClassPathResource("openapi.yaml").getInputStream()) {
      // Jackson doesn't resolve YAML's aliases, so SnakeYAML reads the file.
      return Yaml31.mapper().convertValue(new Yaml(options).<Object>load(yaml), OpenAPI.class);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
