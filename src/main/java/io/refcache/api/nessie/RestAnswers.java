package io.refcache.api.nessie;

import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.api.http.Answer;
import io.refcache.api.http.ApiException;
import io.refcache.api.http.NodeStarted;
import io.refcache.api.http.RequestCounts;
import io.refcache.support.telemetry.MissCause;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import jakarta.enterprise.event.Observes;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;
import org.jboss.resteasy.reactive.server.ServerResponseFilter;

/**
 * Gives the REST resources, and unknown routes, the error body and counters of the other routes.
 */
public final class RestAnswers {
  private static final String BEGAN = "refcache.began";

  private final RequestCounts usage;
  private final RequestCounts others;

  private final NessieProtocol protocol;

  RestAnswers(NessieProtocol protocol, MeterRegistry registry) {
    this.protocol = protocol;
    this.usage = new RequestCounts(registry, "usage");
    this.others = new RequestCounts(registry, "other");
  }

  /** Has this bean made at the start, so that its counters exist before their first request. */
  void start(@Observes NodeStarted started) {}

  @ServerExceptionMapper
  public Response error(Throwable failure, HttpServerRequest request) {
    Answer error =
        Answer.ofError(
            failure instanceof WebApplicationException web
                ? explain(web.getResponse().getStatus(), request)
                : failure,
            protocol,
            request.headers());
    var response = Response.status(error.status()).type(MediaType.APPLICATION_JSON);
    error.headers().forEach(response::header);
    return response.entity(error.body()).build();
  }

  /** The framework's own words are about annotations and methods. */
  private static ApiException explain(int status, HttpServerRequest request) {
    return ApiException.of(
        status,
        switch (status) {
          case 404 -> "There is no route " + request.method() + " " + request.path();
          case 405 -> "The route " + request.path() + " does not take " + request.method();
          case 406 ->
              "The Accept header allows no type that this route gives, such as application/json";
          case 415 ->
              "The Content-Type must be application/json, but is "
                  + request.getHeader(HttpHeaders.CONTENT_TYPE);
          default -> "The request's path, query or headers cannot be read";
        });
  }

  @ServerRequestFilter(preMatching = true)
  public void begin(ContainerRequestContext call) {
    call.setProperty(BEGAN, System.nanoTime());
  }

  @ServerResponseFilter
  public void count(
      ContainerRequestContext call, ContainerResponseContext response, HttpServerRequest request) {
    long nanos = call.getProperty(BEGAN) instanceof Long began ? System.nanoTime() - began : 0;
    boolean ofUsage = request.path().startsWith("/api/usage/");
    if (ofUsage) {
      usage.countRead(response.getStatus(), MissCause.UNCACHED);
    }
    (ofUsage ? usage : others).count(response.getStatus(), nanos);
  }
}
