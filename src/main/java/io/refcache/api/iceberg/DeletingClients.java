package io.refcache.api.iceberg;

import io.refcache.api.http.ApiException;
import io.vertx.core.http.HttpHeaders;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.rest.requests.UpdateTableRequest;

/** Stops the clients that ignore {@code gc.enabled}, and delete files once an expiry has landed. */
final class DeletingClients {
  private static final String ICEBERG_GO = "GoIceberg/";

  private DeletingClients() {}

  static void refuseExpiry(Call call, UpdateTableRequest request) {
    if (request.updates().stream().anyMatch(MetadataUpdate.RemoveSnapshots.class::isInstance)
        && call.exchange().request().headers().getAll(HttpHeaders.USER_AGENT).stream()
            .anyMatch(agent -> agent.contains(ICEBERG_GO))) {
      throw ApiException.badRequest(
          "iceberg-go deletes the files of the snapshots that it expires, and other branches and earlier commits still need them. Run 'refcache expire-snapshots' instead.");
    }
  }
}
