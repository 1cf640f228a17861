package io.refcache.api.nessie.v2;

import static io.refcache.api.http.ApiException.badRequest;

import io.refcache.api.http.ApiException;
import io.smallrye.common.annotation.NonBlocking;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;

/** Tells clients of API v1 what to change. A 404 would read to them as a missing ref or table. */
@Path("/api/v1{rest:(/.*)?}")
@NonBlocking
@SuppressWarnings("DoNotCallSuggester") // Only Quarkus calls these.
public final class VersionOneResource {
  @GET
  public void get() {
    throw refusal();
  }

  @POST
  public void post() {
    throw refusal();
  }

  @PUT
  public void put() {
    throw refusal();
  }

  @DELETE
  public void delete() {
    throw refusal();
  }

  private static ApiException refusal() {
    return badRequest("This server does not speak API v1. Use a URI that ends in /api/v2.");
  }
}
