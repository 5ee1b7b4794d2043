package org.balanceservice.web;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.balanceservice.testing.Answer;

/** Concurrent requests. */
final class Together {
  private Together() {}

  /** Sends request 0, 1 and so on, each from a thread of its own. */
  static List<Answer> send(int count, IntFunction<Answer> request) {
    ExecutorService threads = Executors.newFixedThreadPool(count);
    try {
      List<CompletableFuture<Answer>> sent =
          IntStream.range(0, count)
              .mapToObj(n -> CompletableFuture.supplyAsync(() -> request.apply(n), threads))
              .toList();
      return sent.stream().map(CompletableFuture::join).toList();
    } finally {
      threads.shutdown();
    }
  }
}
