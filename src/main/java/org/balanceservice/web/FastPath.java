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
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.Refusal;
import org.balanceservice.api.Caller;
import org.balanceservice.api.Scope;
import org.balanceservice.read.ReadPath;
import org.balanceservice.read.ReadReply;
import org.balanceservice.read.Reading;
import org.balanceservice.read.Tier;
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
 * Answers a plain, authorised read from memory on Jetty's selector thread, since a thread and
 * Spring MVC would cost several times the read. Any other request goes on untouched, and so does
 * any doubt: this class refuses nothing.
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

  private record Read(List<AccountId> ids, Caller caller) {}

  private final ReadPath path;
  private final Callers callers;
  private final Drain drain;
  private final Latencies latencies;
  private final @Nullable Sampling sampling;
  private final String batchPath;
  private final String accountPath;
  private final Timer batches;
  private final Timer found;
  private final Timer unchanged;
  private final Timer missing;

  FastPath(
      ReadPath path,
      Callers callers,
      Drain drain,
      Latencies latencies,
      @Nullable Sampling sampling,
      ServerProperties server,
      ObservationProperties observations,
      MeterRegistry meters) {
    this.path = path;
    this.callers = callers;
    this.drain = drain;
    this.latencies = latencies;
    this.sampling = sampling;
    batchPath = Strings.nullToEmpty(server.getServlet().getContextPath()) + "/balance";
    accountPath = batchPath + "/";
    batches = timer("/balance", 200, observations, meters);
    found = timer("/balance/{id}", 200, observations, meters);
    unchanged = timer("/balance/{id}", 304, observations, meters);
    missing = timer("/balance/{id}", 404, observations, meters);
  }

  Handler before(Handler next) {
    return new Handler.Wrapper(next) {
      @Override
      public boolean handle(Request request, Response response, Callback callback)
          throws Exception {
        Read read = plainRead(request);
        if (read == null) {
          return super.handle(request, response, callback);
        } else if (answer(read, request, response, callback)) {
          return true;
        }
        // In a fleet a busy account is often between a write and its settling, for a moment.
        CompletableFuture<?> settling =
            read.ids.size() == 1 ? path.settling(read.ids.get(0)) : null;
        if (settling == null) {
          return super.handle(request, response, callback);
        }
        var unused =
            settling.whenComplete((done, failure) -> retry(read, request, response, callback));
        return true;
      }

      private void retry(Read read, Request request, Response response, Callback callback) {
        try {
          if (!answer(read, request, response, callback)
              && !super.handle(request, response, callback)) {
            Response.writeError(request, response, callback, 404);
          }
        } catch (Exception e) {
          callback.failed(e);
        }
      }
    };
  }

  private @Nullable Read plainRead(Request request) {
    HttpFields headers = request.getHeaders();
    List<AccountId> ids = request.getMethod().equals("GET") ? idsIn(request.getHttpURI()) : null;
    if (ids == null || !isPlain(headers)) {
      return null;
    }
    Caller caller = callers.known(headers.get(HttpHeader.AUTHORIZATION));
    if (caller == null
        || !caller.may(Scope.READ)
        || !caller.hasPermit()
        || (sampling != null && sampling.isSampled(request))) {
      return null;
    }
    return new Read(ids, caller);
  }

  private boolean answer(Read read, Request request, Response response, Callback callback) {
    List<Reading> readings = path.fromMemory(read.ids);
    if (readings == null || !read.caller.takePermit()) {
      return false;
    }
    drain.noteRequest();
    ReadReply reply =
        request.getHttpURI().getQuery() == null
            ? ReadReply.ofOne(readings.get(0), ifNoneMatch(request.getHeaders()))
            : ReadReply.ofMany(readings);
    long nanos = System.nanoTime() - request.getHeadersNanoTime();
    latencies.read(nanos);
    timerFor(reply).record(nanos, TimeUnit.NANOSECONDS);
    send(reply, response, callback);
    return true;
  }

  /** Null unless the URI is a read of valid ids and nothing else. */
  private @Nullable List<AccountId> idsIn(HttpURI uri) {
    String sent = uri.getPath();
    String query = uri.getQuery();
    try {
      if (query == null && sent != null && sent.startsWith(accountPath)) {
        return sent.indexOf('/', accountPath.length()) < 0
            ? List.of(new AccountId(decode(sent.substring(accountPath.length()))))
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
    if (reply.status() != 304) {
      headers.add(reply.status() == 200 ? JSON : PROBLEM);
    }
    response.write(true, ByteBuffer.wrap(reply.body()), callback);
  }

  private Timer timerFor(ReadReply reply) {
    return switch (reply.status()) {
      case 304 -> unchanged;
      case 404 -> missing;
      default -> reply.etag() == null ? batches : found;
    };
  }

  /** The very series in which Spring MVC counts such a request. */
  private static Timer timer(
      String uri, int status, ObservationProperties observations, MeterRegistry meters) {
    Timer.Builder timer =
        Timer.builder(observations.getHttp().getServer().getRequests().getName())
            .tags("method", "GET", "uri", uri, "status", Integer.toString(status))
            .tags(
                "outcome", Outcome.forStatus(status).name(), "exception", "none", "error", "none");
    observations.getKeyValues().forEach(timer::tag);
    return timer.register(meters);
  }
}
