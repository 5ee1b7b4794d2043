package org.balanceservice.web;

import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.http.Outcome;
import java.nio.ByteBuffer;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.balanceservice.api.Caller;
import org.balanceservice.api.Scope;
import org.balanceservice.cache.ReadPath;
import org.balanceservice.cache.Reading;
import org.balanceservice.cache.Tier;
import org.balanceservice.ledger.accounts.MaxStale;
import org.balanceservice.ledger.accounts.ReadReply;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Refusal;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpURI;
import org.eclipse.jetty.http.PreEncodedHttpField;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.micrometer.observation.autoconfigure.ObservationProperties;
import org.springframework.boot.web.server.autoconfigure.ServerProperties;
import org.springframework.stereotype.Component;

/**
 * Answers a plain, authorised read without a thread, since one and Spring MVC would cost several
 * times the read. It starts on Jetty's selector, and ends on the thread of whichever tier had the
 * value. Any other request goes on untouched.
 */
@Component
@ConditionalOnBooleanProperty(name = "balance.fast-path", matchIfMissing = true)
final class FastPath {
  private static final String IDS = "ids=";
  private static final HttpField CACHE_CONTROL =
      new PreEncodedHttpField(HttpHeader.CACHE_CONTROL, MvcConfiguration.CACHE_CONTROL);
  private static final HttpField JSON =
      new PreEncodedHttpField(HttpHeader.CONTENT_TYPE, "application/json");
  private static final HttpField PROBLEM =
      new PreEncodedHttpField(HttpHeader.CONTENT_TYPE, "application/problem+json");
  private static final Map<Tier, HttpField> TIERS =
      new EnumMap<>(
          Maps.toMap(
              List.of(Tier.values()), tier -> new PreEncodedHttpField("X-Cache", tier.label())));

  /** What tells one series of {@code http.server.requests} from another. */
  private record Series(boolean isBatch, int status) {}

  private final ReadPath path;
  private final Callers callers;
  private final Drain drain;
  private final Latencies latencies;
  private final @Nullable Sampling sampling;
  private final String batchPath;
  private final String accountPath;
  private final Failures failures;
  private final Function<Series, Timer> newTimer;
  private final Map<Series, Timer> timers = new ConcurrentHashMap<>();

  FastPath(
      ReadPath path,
      Callers callers,
      Drain drain,
      Latencies latencies,
      Failures failures,
      @Nullable Sampling sampling,
      ServerProperties server,
      ObservationProperties observations,
      MeterRegistry meters) {
    this.path = path;
    this.callers = callers;
    this.drain = drain;
    this.latencies = latencies;
    this.failures = failures;
    this.sampling = sampling;
    batchPath = Strings.nullToEmpty(server.getServlet().getContextPath()) + "/balance";
    accountPath = batchPath + "/";
    newTimer = series -> timer(series, observations, meters);
    // The usual series exist from the start, so that a rate counts their first requests.
    List.of(200, 304, 404)
        .forEach(status -> timers.computeIfAbsent(new Series(false, status), newTimer));
    timers.computeIfAbsent(new Series(true, 200), newTimer);
  }

  Handler before(Handler next) {
    return new Handler.Wrapper(next) {
      @Override
      public boolean handle(Request request, Response response, Callback callback)
          throws Exception {
        List<String> ids = request.getMethod().equals("GET") ? idsIn(request.getHttpURI()) : null;
        if (ids == null || !admits(request)) {
          return super.handle(request, response, callback);
        }
        drain.noteRequest();
        var unused =
            path.read(ids, maxStale(request.getHeaders()))
                .whenComplete(
                    (readings, failure) -> answer(readings, failure, request, response, callback));
        return true;
      }
    };
  }

  /** If so, the request has been counted against its caller's rate limit. */
  private boolean admits(Request request) {
    HttpFields headers = request.getHeaders();
    Caller caller = isPlain(headers) ? callers.known(headers.get(HttpHeader.AUTHORIZATION)) : null;
    return caller != null
        && caller.may(Scope.READ)
        && (sampling == null || !sampling.isSampled(request))
        && caller.takePermit();
  }

  private void answer(
      List<Reading> readings,
      @Nullable Throwable failure,
      Request request,
      Response response,
      Callback callback) {
    try {
      if (failure == null) {
        ReadReply reply =
            isBatch(request)
                ? ReadReply.ofMany(readings)
                : ReadReply.ofOne(readings.get(0), ifNoneMatch(request.getHeaders()));
        count(request, reply.status());
        send(reply, response, callback);
      } else {
        Refusal refusal = failures.refusalFor(failure);
        count(request, refusal.problem().status());
        failures.send(refusal, response, callback);
      }
    } catch (RuntimeException | Error e) {
      // The future would swallow it, and leave the request open.
      callback.failed(e);
    }
  }

  private void count(Request request, int status) {
    long nanos = System.nanoTime() - request.getHeadersNanoTime();
    latencies.read(nanos);
    timers
        .computeIfAbsent(new Series(isBatch(request), status), newTimer)
        .record(nanos, TimeUnit.NANOSECONDS);
  }

  private static boolean isBatch(Request request) {
    return request.getHttpURI().getQuery() != null;
  }

  /** Null unless the URI is a read of valid ids and nothing else. */
  private @Nullable List<String> idsIn(HttpURI uri) {
    String sent = uri.getPath();
    String query = uri.getQuery();
    try {
      if (query == null && sent != null && sent.startsWith(accountPath)) {
        return sent.indexOf('/', accountPath.length()) < 0
            ? List.of(new AccountId(decode(sent.substring(accountPath.length()))).value())
            : null;
      }
      return query != null && query.startsWith(IDS) && batchPath.equals(sent)
          ? ReadReply.ids(decode(query.substring(IDS.length())))
          : null;
    } catch (Refusal notIds) {
      return null;
    }
  }

  /** Client libraries escape these. Any other escape fails the id rule, and so goes on. */
  private static String decode(String ids) {
    return ids.indexOf('%') < 0
        ? ids
        : ids.replace("%3A", ":")
            .replace("%40", "@")
            .replace("%2C", ",")
            .replace("%2B", "+")
            .replace("%7C", "|")
            .replace("%3D", "=")
            .replace("%7E", "~");
  }

  private static boolean isPlain(HttpFields headers) {
    for (int i = 0; i < headers.size(); i++) {
      HttpHeader header = headers.getField(i).getHeader();
      if (header == HttpHeader.IF_MATCH
          || header == HttpHeader.TRANSFER_ENCODING
          || (header == HttpHeader.CONTENT_LENGTH && headers.getField(i).getLongValue() != 0)) {
        return false;
      }
    }
    return true;
  }

  private static OptionalLong maxStale(HttpFields headers) {
    return headers.contains(HttpHeader.CACHE_CONTROL)
        ? MaxStale.seconds(String.join(",", headers.getValuesList(HttpHeader.CACHE_CONTROL)))
        : OptionalLong.empty();
  }

  private static List<String> ifNoneMatch(HttpFields headers) {
    return headers.contains(HttpHeader.IF_NONE_MATCH)
        ? headers.getValuesList(HttpHeader.IF_NONE_MATCH)
        : List.of();
  }

  private static void send(ReadReply reply, Response response, Callback callback) {
    response.setStatus(reply.status());
    HttpFields.Mutable headers = response.getHeaders();
    headers.add(CACHE_CONTROL).add(TIERS.get(reply.tier()));
    if (reply.etag() != null) {
      headers.add(HttpHeader.ETAG, reply.etag());
    }
    reply.ageSeconds().ifPresent(age -> headers.add(HttpHeader.AGE, age));
    if (reply.status() != 304) {
      headers.add(reply.status() == 200 ? JSON : PROBLEM);
    }
    response.write(true, ByteBuffer.wrap(reply.body()), callback);
  }

  /** The very series in which Spring MVC counts such a request. */
  private static Timer timer(
      Series series, ObservationProperties observations, MeterRegistry meters) {
    String uri = series.isBatch ? "/balance" : "/balance/{id}";
    int status = series.status;
    Timer.Builder timer =
        Timer.builder(observations.getHttp().getServer().getRequests().getName())
            .tags("method", "GET", "uri", uri, "status", Integer.toString(status))
            .tags(
                "outcome", Outcome.forStatus(status).name(), "exception", "none", "error", "none");
    observations.getKeyValues().forEach(timer::tag);
    return timer.register(meters);
  }
}
