package org.balanceservice.web;

import com.google.common.base.Strings;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.Operation;
import io.swagger.v3.oas.models.headers.Header;
import io.swagger.v3.oas.models.info.Info;
import io.swagger.v3.oas.models.media.Content;
import io.swagger.v3.oas.models.media.JsonSchema;
import io.swagger.v3.oas.models.media.MediaType;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.parameters.HeaderParameter;
import io.swagger.v3.oas.models.responses.ApiResponse;
import io.swagger.v3.oas.models.security.SecurityRequirement;
import io.swagger.v3.oas.models.security.SecurityScheme;
import io.swagger.v3.oas.models.servers.Server;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;
import org.balanceservice.api.AccountView;
import org.balanceservice.api.KeyRequired;
import org.balanceservice.api.Scope;
import org.balanceservice.api.Sender;
import org.balanceservice.ledger.accounts.ReadController;
import org.balanceservice.ledger.rules.Account;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Preconditions;
import org.balanceservice.ledger.rules.Problem;
import org.springdoc.core.customizers.OpenApiCustomizer;
import org.springdoc.core.customizers.OperationCustomizer;
import org.springdoc.core.utils.SpringDocUtils;
import org.springframework.boot.web.server.autoconfigure.ServerProperties;
import org.springframework.core.MethodParameter;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.method.HandlerMethod;

/** Adds to what springdoc reads from the controllers: scopes, shared headers and errors. */
@Component
final class ApiDescription implements OpenApiCustomizer, OperationCustomizer {
  private static final String ABOUT =
      """
      Accounts, transfers and holds behind a strictly serializable cache.

      Errors are RFC 9457 problem documents with a stable `code`. A 4xx means that the attempt \
      changed nothing. After a 5xx or a timeout a write may have committed, and a repeat with the \
      same key or id settles it. Amounts are strings, and are also read from JSON numbers. \
      Every GET also answers HEAD.""";

  private final String prefix;

  ApiDescription(ServerProperties server) {
    prefix = Strings.nullToEmpty(server.getServlet().getContextPath());
    SpringDocUtils.getConfig()
        .replaceWithClass(Account.class, AccountView.class)
        .replaceWithClass(AccountId.class, String.class)
        .replaceWithClass(BigDecimal.class, String.class)
        .addRequestWrapperToIgnore(Preconditions.class, Sender.class);
  }

  @Override
  public Operation customize(Operation operation, HandlerMethod method) {
    for (MethodParameter parameter : method.getMethodParameters()) {
      if (parameter.getParameterType() == Preconditions.class) {
        takes(
            operation,
            "If-Match",
            "Only at one of these ETags or versions, such as `\"3\"`, or if the account exists (`*`).",
            false);
        takes(
            operation,
            "If-None-Match",
            "Only at none of these ETags or versions, or if the account does not exist (`*`). A read otherwise gets 304.",
            false);
      } else if (parameter.getParameterType() == Sender.class) {
        takes(
            operation,
            "Idempotency-Key",
            "Belongs to each account that the request changes, for good. A repeat gets the first answer.",
            parameter.hasParameterAnnotation(KeyRequired.class));
      }
    }
    complete(operation, method);
    return operation;
  }

  @Override
  public void customise(OpenAPI api) {
    api.info(new Info().title("Balance service").version("1").description(ABOUT))
        .servers(List.of(new Server().url(prefix.isEmpty() ? "/" : prefix)))
        .addSecurityItem(new SecurityRequirement().addList("key"))
        .getComponents()
        .addSecuritySchemes(
            "key",
            new SecurityScheme()
                .type(SecurityScheme.Type.HTTP)
                .scheme("bearer")
                .description("An API key or a JWT. With neither set up, local callers need none."))
        .addSchemas("Problem", problem());
  }

  private static void complete(Operation operation, HandlerMethod method) {
    Scope scope = Endpoints.scopeOf(method);
    operation.description(
        ("Scope `" + scope.label() + "`. " + Strings.nullToEmpty(operation.getDescription()))
            .strip());
    if (operation.getTags() == null) {
      operation.addTagsItem("Administration");
    }
    boolean movesMoney = Endpoints.takesACommand(method);
    boolean cached = method.getBeanType() == ReadController.class;
    boolean hasTag =
        Stream.of(method.getMethodParameters())
            .anyMatch(parameter -> parameter.getParameterType() == Preconditions.class);
    operation
        .getResponses()
        .forEach(
            (status, response) -> {
              response.description(HttpStatus.valueOf(Integer.parseInt(status)).getReasonPhrase());
              if (status.equals("201") || status.equals("202")) {
                sends(response, "Location", "The path of what was created.");
              }
              if (movesMoney) {
                sends(response, "Idempotent-Replayed", "`true` on the answer to a repeat.");
              }
              if (hasTag) {
                sends(response, "ETag", "Opaque. It stands for one state of one account.");
              }
            });
    operation
        .getResponses()
        .addApiResponse("4XX", error("Refused, and nothing changed."))
        .addApiResponse("5XX", error("Not served. A write may have committed."));
    if (cached) {
      for (ApiResponse response : operation.getResponses().values()) {
        sends(response, "X-Cache", "What answered: `bloom`, `near`, `redis` or `database`.");
        sends(response, "Age", "Seconds since it was known fresh, when `max-stale` was needed.");
      }
    }
  }

  private static ApiResponse error(String meaning) {
    MediaType document = new MediaType().schema(new JsonSchema().$ref("Problem"));
    ApiResponse response =
        new ApiResponse()
            .description(meaning)
            .content(new Content().addMediaType("application/problem+json", document));
    sends(response, "Retry-After", "With 429 and 503, the seconds to wait.");
    sends(response, "WWW-Authenticate", "With 401.");
    return response;
  }

  private static Schema<?> problem() {
    List<Object> codes = Stream.of(Problem.values()).<Object>map(Problem::code).toList();
    Schema<Object> fault = of("object");
    fault.addProperty("line", of("integer")).addProperty("cause", of("string"));
    Schema<Object> code = of("string");
    code.setEnum(codes);
    Schema<Object> problem = of("object");
    problem
        .addProperty("type", of("string"))
        .addProperty("title", of("string"))
        .addProperty("status", of("integer"))
        .addProperty("code", code.description("The cause. It is stable."))
        .addProperty("detail", of("string").description("The cause, for people."))
        .addProperty("accountId", of("string").description("The account that stands in the way."))
        .addProperty("leg", of("integer").description("The leg of a transfer, counted from 1."))
        .addProperty(
            "index", of("integer").description("The operation of an atomic batch, from 0."))
        .addProperty("available", of("string").description("What the account has available."))
        .addProperty("faults", of("array").items(fault).description("An import's first faults."))
        .addProperty("faultCount", of("integer"));
    problem.setRequired(List.of("type", "title", "status", "code", "detail"));
    return problem;
  }

  private static void takes(Operation operation, String header, String meaning, boolean required) {
    operation.addParametersItem(
        new HeaderParameter()
            .name(header)
            .description(meaning)
            .required(required)
            .schema(of("string")));
  }

  private static void sends(ApiResponse response, String header, String meaning) {
    response.addHeaderObject(header, new Header().description(meaning).schema(of("string")));
  }

  private static Schema<Object> of(String type) {
    Schema<Object> schema = new JsonSchema();
    schema.addType(type);
    return schema;
  }
}
