package org.balanceservice.web;

import java.io.IOException;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ErrorReportValve;
import org.jspecify.annotations.Nullable;

/** Answers with a problem document where Tomcat would send its own error page, or none. */
final class ProblemValve extends ErrorReportValve {
  @Override
  protected void report(Request request, Response response, @Nullable Throwable failure) {
    if (response.getStatus() < 400 || response.getContentWritten() > 0) {
      return;
    }
    response.setErrorReported();
    try {
      Reply.problem(Failures.forStatus(response.getStatus())).send(response.getCoyoteResponse());
    } catch (IOException e) {
      getContainer().getLogger().debug("The caller has gone", e);
    }
  }
}
