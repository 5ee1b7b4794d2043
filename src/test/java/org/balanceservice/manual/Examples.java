package org.balanceservice.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;
import org.balanceservice.testing.Cleanup;
import org.balanceservice.testing.Unchecked;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.util.ReflectionUtils;

/** The Java classes of some pages, compiled. */
record Examples(ClassLoader loader) {
  /** An object of such a class. */
  record Example(Object target) {
    /** Throws what the method throws. */
    @Nullable Object call(String name, Object... arguments) {
      Method method = BeanUtils.findMethodWithMinimalParameters(target.getClass(), name);
      return ReflectionUtils.invokeMethod(method, target, arguments);
    }
  }

  static Examples of(Page... pages) throws IOException {
    Path folder = Cleanup.temporaryDirectory("examples");
    String classPath = System.getProperty("java.class.path");
    List<String> arguments =
        new ArrayList<>(List.of("-proc:none", "-cp", classPath, "-d", folder.toString()));
    for (Page page : pages) {
      for (String source : page.blocks("java")) {
        String name = new Page(source).only("(?m)^public \\w+ (\\w+)");
        arguments.add(Files.writeString(folder.resolve(name + ".java"), source).toString());
      }
    }
    var errors = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, errors, arguments.toArray(String[]::new));
    assertThat(status).as(errors.toString(UTF_8)).isZero();
    URL[] classes = {folder.toUri().toURL()};
    return new Examples(new URLClassLoader(classes, Examples.class.getClassLoader()));
  }

  Class<?> type(String name) {
    return Unchecked.get(() -> loader.loadClass(name));
  }

  Example create(String name, Object... arguments) {
    return new Example(BeanUtils.instantiateClass(type(name).getConstructors()[0], arguments));
  }
}
