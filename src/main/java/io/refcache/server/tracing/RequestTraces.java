package io.refcache.server.tracing;

import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import io.opentelemetry.context.propagation.TextMapGetter;
import io.opentelemetry.context.propagation.TextMapPropagator;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.refcache.support.telemetry.Traces;
import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** An OpenTelemetry span for each request to the public port, with a child for each step. */
final class RequestTraces implements Traces.Recorder {
  /** Kept in the Vert.x context, of which each request has its own. */
  private record Request(String method, Span span) {}

  private static final String ERROR_TYPE = "error.type";

  private final Tracer tracer;
  private final TextMapPropagator propagator;
  private final Headers headers = new Headers();

  private RequestTraces(OpenTelemetrySdk sdk) {
    this.tracer = sdk.getTracer("io.refcache");
    this.propagator = sdk.getPropagators().getTextMapPropagator();
  }

  /** Starts tracing, and gives what stops it. */
  static Runnable install(Router router, String endpoint, double sampleRatio) {
    OpenTelemetrySdk sdk = TraceSdk.create(endpoint, sampleRatio);
    var traces = new RequestTraces(sdk);
    // Ahead of sign-in, so that refused requests are seen too.
    router.route().order(Integer.MIN_VALUE).handler(traces::beginRequest);
    Traces.install(traces);
    return sdk::close;
  }

  private void beginRequest(RoutingContext routing) {
    HttpServerRequest request = routing.request();
    String method = request.method().name();
    Span span =
        tracer
            .spanBuilder(method)
            .setSpanKind(SpanKind.SERVER)
            .setParent(propagator.extract(Context.root(), request.headers(), headers))
            .setAttribute("http.request.method", method)
            .setAttribute("url.scheme", request.scheme())
            .setAttribute("url.path", request.path())
            .startSpan();
    if (span.isRecording()) {
      Vertx.currentContext().putLocal(Request.class, new Request(method, span));
      routing.addEndHandler(outcome -> endRequest(span, routing.response()));
    }
    routing.next();
  }

  private static void endRequest(Span span, HttpServerResponse response) {
    if (response.headWritten()) {
      span.setAttribute("http.response.status_code", response.getStatusCode());
      if (response.getStatusCode() >= 500) {
        span.setStatus(StatusCode.ERROR);
        span.setAttribute(ERROR_TYPE, Integer.toString(response.getStatusCode()));
      }
    }
    span.end();
  }

  @Override
  public void nameRequest(Object route) {
    Request request = request();
    if (request != null) {
      request.span().updateName(name(request.method(), route));
    }
  }

  @Override
  public void routeRequest(String template) {
    Request request = request();
    if (request != null) {
      request.span().setAttribute("http.route", template);
    }
  }

  @Override
  @SuppressWarnings("MustBeClosedChecker") // Closing the step closes the scope.
  public Traces.Step begin(String action, Object subject) {
    Span parent = current();
    if (!parent.getSpanContext().isValid()) {
      return Traces.Step.NONE;
    }
    SpanBuilder builder =
        tracer.spanBuilder(name(action, subject)).setParent(Context.root().with(parent));
    if (action.equals(Traces.POSTGRESQL)) {
      builder.setSpanKind(SpanKind.CLIENT).setAttribute("db.system.name", "postgresql");
    }
    Span span = builder.startSpan();
    return new SpanStep(span, span.makeCurrent());
  }

  @Override
  public Runnable carry(Runnable work) {
    return Context.root().with(current()).wrap(work);
  }

  private static Span current() {
    Span carried = Span.current();
    Request request = carried.getSpanContext().isValid() ? null : request();
    return request != null ? request.span() : carried;
  }

  private static @Nullable Request request() {
    io.vertx.core.Context context = Vertx.currentContext();
    return context == null ? null : context.getLocal(Request.class);
  }

  private static String name(String action, Object subject) {
    return action + " " + subject.toString().toLowerCase(Locale.ROOT);
  }

  private record SpanStep(Span span, Scope scope) implements Traces.Step {
    @Override
    public void fail(String reason) {
      span.setStatus(StatusCode.ERROR, reason).setAttribute(ERROR_TYPE, "_OTHER");
    }

    @Override
    public void failQuery(@Nullable String sqlState) {
      fail("SQL state " + sqlState);
      if (sqlState != null) {
        span.setAttribute(ERROR_TYPE, sqlState).setAttribute("db.response.status_code", sqlState);
      }
    }

    @Override
    public void close() {
      scope.close();
      span.end();
    }
  }

  private static final class Headers implements TextMapGetter<MultiMap> {
    @Override
    public Iterable<String> keys(MultiMap carrier) {
      return carrier.names();
    }

    @Override
    public @Nullable String get(@Nullable MultiMap carrier, String key) {
      return carrier == null ? null : carrier.get(key);
    }
  }
}
