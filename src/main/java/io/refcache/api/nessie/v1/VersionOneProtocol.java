package io.refcache.api.nessie.v1;

import com.fasterxml.jackson.databind.JsonMappingException;
import io.refcache.access.Api;
import io.refcache.api.http.ApiException;
import io.refcache.api.http.Protocol;
import io.refcache.api.http.RouteTable;
import io.refcache.api.nessie.NessieProtocol;
import io.vertx.core.MultiMap;

/** The errors of API v2, under another name for the access rules. */
record VersionOneProtocol(NessieProtocol errors) implements Protocol {
  @Override
  public boolean owns(String path) {
    return RouteTable.covers(VersionOneRoutes.ROOT, path);
  }

  @Override
  public Api api() {
    return Api.NESSIE_V1;
  }

  @Override
  public byte[] errorBody(ApiException error, MultiMap requestHeaders) {
    return errors.errorBody(error, requestHeaders);
  }

  /** Nessie's suite requires Jackson's own words about a body of this version. */
  @Override
  public ApiException translate(Throwable failure) {
    return failure instanceof ApiException error
            && error.getCause() instanceof JsonMappingException json
        ? ApiException.badRequest(error.getMessage() + "\n" + json.getMessage())
        : errors.translate(failure);
  }
}
