package io.refcache.bare;

import io.smallrye.common.annotation.NonBlocking;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.Router;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import org.jboss.resteasy.reactive.RestResponse;

/** Gives one fixed answer on the event loop, from a Vert.x route and from a REST resource. */
@Singleton
@Path("/")
public class BareServer {
  private static final String JSON = "application/json";
  private static final CharSequence JSON_HEADER = HttpHeaders.createOptimized(JSON);

  private record Answer(int status, Buffer body) {}

  private volatile Answer answer = new Answer(200, Buffer.buffer("{}"));

  void addRoute(@Observes Router router) {
    router
        .get("/route")
        // Ahead of Quarkus's own handlers, so that nothing else runs.
        .order(Integer.MIN_VALUE)
        .handler(
            context -> {
              Answer current = answer;
              context
                  .response()
                  .setStatusCode(current.status())
                  .putHeader(HttpHeaders.CONTENT_TYPE, JSON_HEADER)
                  .end(current.body());
            });
  }

  @GET
  @Path("resource")
  @Produces(JSON)
  @NonBlocking
  public RestResponse<byte[]> resource() {
    Answer current = answer;
    return RestResponse.ResponseBuilder.<byte[]>create(current.status())
        .entity(current.body().getBytes())
        .build();
  }

  /** Sets the answer, so that the ceiling sends the very bytes that Refcache sends. */
  @PUT
  @Path("answer/{status}")
  public String setAnswer(@PathParam("status") int status, byte[] body) {
    answer = new Answer(status, Buffer.buffer(body));
    return "{}";
  }
}
