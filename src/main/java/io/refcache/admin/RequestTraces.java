package io.refcache.admin;

import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import io.opentelemetry.context.propagation.TextMapGetter;
import io.opentelemetry.context.propagation.TextMapPropagator;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.autoconfigure.AutoConfiguredOpenTelemetrySdk;
import io.refcache.logging.Traces;
import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An OpenTelemetry span for each request to the public port, with a child for each step. */
final class RequestTraces implements Traces.Recorder {
  /** Kept in the Vert.x context, of which each request has its own. */
  private record Request(String method, Span span) {}

  private final Tracer tracer;
  private final TextMapPropagator propagator;
  private final Headers headers = new Headers();

  private RequestTraces(OpenTelemetrySdk sdk) {
    this.tracer = sdk.getTracer("io.refcache");
    this.propagator = sdk.getPropagators().getTextMapPropagator();
  }

  /** Starts tracing, and gives what stops it. The SDK's own OTEL_* variables win over these. */
  static Runnable install(Router router, String endpoint, double sampleRatio) {
    Map<String, String> defaults =
        Map.of(
            "otel.service.name", "refcache",
            "otel.exporter.otlp.endpoint", endpoint,
            "otel.exporter.otlp.protocol", "http/protobuf",
            "otel.traces.sampler", "parentbased_traceidratio",
            "otel.traces.sampler.arg", Double.toString(sampleRatio),
            "otel.attribute.value.length.limit", "1024",
            "otel.metrics.exporter", "none",
            "otel.logs.exporter", "none");
    OpenTelemetrySdk sdk =
        AutoConfiguredOpenTelemetrySdk.builder()
            .addPropertiesSupplier(() -> defaults)
            .disableShutdownHook()
            .build()
            .getOpenTelemetrySdk();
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
  @SuppressWarnings("MustBeClosedChecker") // Closing the step closes the scope.
  public Traces.Step begin(String action, Object subject) {
    Span parent = current();
    if (!parent.getSpanContext().isValid()) {
      return Traces.Step.NONE;
    }
    Span span =
        tracer
            .spanBuilder(name(action, subject))
            .setParent(Context.root().with(parent))
            .startSpan();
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
      span.setStatus(StatusCode.ERROR, reason);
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
