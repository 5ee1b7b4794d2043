package org.balanceservice.web;

import static org.balanceservice.platform.Tour.patiently;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.balanceservice.testing.ServiceContext;

/** A servlet filter that keeps requests in their places, as slow callers would. */
final class HeldRequests implements Filter {
  private final List<AsyncContext> held = new CopyOnWriteArrayList<>();

  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    if (((HttpServletRequest) request).getHeader("Hold") == null) {
      chain.doFilter(request, response);
    } else {
      AsyncContext waiting = request.startAsync();
      waiting.setTimeout(0);
      held.add(waiting);
    }
  }

  /** Runs the checks while that many requests for the path are inside. */
  static void during(ServiceContext service, int count, String path, Runnable checks)
      throws IOException {
    List<AsyncContext> held = service.bean(HeldRequests.class).held;
    String request =
        "GET %s HTTP/1.1\r\nHost: localhost\r\nHold: yes\r\n\r\n"
            .formatted(service.api().uri(path).getPath());
    List<Socket> callers = new ArrayList<>();
    try {
      for (int i = 0; i < count; i++) {
        callers.add(new Socket(InetAddress.getLoopbackAddress(), service.port()));
        callers.get(i).getOutputStream().write(request.getBytes(StandardCharsets.US_ASCII));
      }
      patiently().until(() -> held.size() == count);
      checks.run();
    } finally {
      held.forEach(AsyncContext::complete);
      held.clear();
      for (Socket caller : callers) {
        caller.close();
      }
    }
  }
}
