package org.balanceservice;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles the manual's examples, each put into the class that its first line names. */
class ArchitectureExamplesTest {
  private static final Pattern EXAMPLE =
      Pattern.compile("(?s)```java\n(?:// In (\\w+)\n)?(.*?)```");
  private static final Path RULES = Path.of("src/main/java/org/balanceservice/ledger/rules");
  private static final String IMPORTS =
      """
      import io.swagger.v3.oas.annotations.Operation;
      import jakarta.servlet.http.HttpServletRequest;
      import java.util.concurrent.CompletableFuture;
      import org.balanceservice.api.*;
      import org.balanceservice.db.SettledReads;
      import org.balanceservice.ledger.commit.WriteQueue;
      import org.balanceservice.ledger.rules.*;
      import org.balanceservice.ledger.tables.HistoryRow;
      import org.springframework.data.repository.Repository;
      import org.springframework.http.ResponseEntity;
      import org.springframework.transaction.annotation.Transactional;
      import org.springframework.web.bind.annotation.*;
      """;

  @Test
  void theQueryAndTheCommandCompile(@TempDir Path folder) throws IOException {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "-proc:none",
                "-cp",
                System.getProperty("java.class.path"),
                "-d",
                folder.toString()));
    Matcher example =
        EXAMPLE.matcher(Files.readString(Path.of("docs/architecture.md")).replace("\r", ""));
    while (example.find()) {
      String name =
          Objects.requireNonNullElse(example.group(1), "Example" + example.start()) + ".java";
      String source = IMPORTS + example.group(2);
      if (example.group(1) != null) {
        String host = Files.readString(RULES.resolve(name));
        source = host.substring(0, host.lastIndexOf('}')) + example.group(2) + "}";
      }
      arguments.add(Files.writeString(folder.resolve(name), source).toString());
    }

    var errors = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, errors, arguments.toArray(String[]::new));

    assertThat(status).as(errors.toString(StandardCharsets.UTF_8)).isZero();
    assertThat(folder.resolve("CountController.class")).exists();
    assertThat(folder.resolve("WriteOffController.class")).exists();
  }
}
