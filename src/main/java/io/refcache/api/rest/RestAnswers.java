package io.refcache.api.rest;

import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.api.http.ApiException;
import io.refcache.api.http.Errors;
import io.refcache.api.http.Exchange;
import io.refcache.api.http.RequestCounts;
import io.vertx.core.http.HttpServerRequest;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;
import org.jboss.resteasy.reactive.server.ServerResponseFilter;

/**
 * Gives the REST resources, and unknown routes, the error body and counters of the other routes.
 */
public final class RestAnswers {
  private final RequestCounts counts;

  RestAnswers(MeterRegistry registry) {
    this.counts = new RequestCounts(registry, "other");
  }

  @ServerExceptionMapper
  public Response error(Exception failure, HttpServerRequest request) {
    ApiException error = Errors.translate(failure);
    if (error.status() == 404 || error.status() == 405) {
      String route = request.method() + " " + request.path();
      error = ApiException.of(error.status(), "There is no route " + route);
    }
    return Response.status(error.status())
        .type(MediaType.APPLICATION_JSON)
        .header("Retry-After", error.isTemporary() ? Exchange.RETRY_AFTER_SECONDS : null)
        .entity(error.body(request.getHeader(Exchange.CLIENT_SPEC)))
        .build();
  }

  @ServerResponseFilter
  public void count(ContainerResponseContext response) {
    counts.count(response.getStatus());
  }
}
