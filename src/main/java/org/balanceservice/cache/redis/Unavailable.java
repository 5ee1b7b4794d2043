package org.balanceservice.cache.redis;

import java.util.concurrent.CompletionException;

/**
 * A call that was not sent. An outage makes one for every request, so it has no stack trace, and as
 * a {@link CompletionException} it passes through futures unwrapped.
 */
final class Unavailable extends CompletionException {
  private static final long serialVersionUID = 1;

  Unavailable(String reason) {
    super(reason);
  }

  @Override
  public synchronized Throwable fillInStackTrace() {
    return this;
  }
}
