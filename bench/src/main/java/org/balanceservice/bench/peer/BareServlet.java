package org.balanceservice.bench.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.GenericServlet;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import java.io.IOException;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.startup.Tomcat;

/** The limit: the same Tomcat with no Spring, answering every request with fixed bytes. */
public final class BareServlet extends GenericServlet {
  private static final long serialVersionUID = 1;
  private static final byte[] BODY =
      "{\"accountId\":\"100000001\",\"balance\":\"1000.00\",\"currency\":\"CNY\",\"version\":1}"
          .getBytes(UTF_8);

  public static void main(String[] args) throws LifecycleException {
    var tomcat = new Tomcat();
    tomcat.setPort(Integer.getInteger("server.port"));
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    tomcat.getConnector().setProperty("maxKeepAliveRequests", "-1");
    tomcat.getConnector().setProperty("acceptCount", "1024");
    Tomcat.addServlet(tomcat.addContext("", null), "bare", new BareServlet()).addMapping("/*");
    tomcat.start();
    tomcat.getServer().await();
  }

  @Override
  public void service(ServletRequest request, ServletResponse response) throws IOException {
    response.setContentType("application/json");
    response.setContentLength(BODY.length);
    response.getOutputStream().write(BODY);
  }
}
