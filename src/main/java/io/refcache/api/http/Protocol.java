package io.refcache.api.http;

import io.refcache.access.Api;
import io.vertx.core.MultiMap;

/** What the shared layers must know of a protocol. Each protocol's folder has one, as a bean. */
public interface Protocol {
  /** Whether a path is its own, so that a refusal ahead of any route gets its error body. */
  boolean owns(String path);

  /** What the access rules are told. */
  Api api();

  /** The JSON of an error. A cached error is written without the request's headers. */
  byte[] errorBody(ApiException error, MultiMap requestHeaders);

  /** Decides the status of a failure. */
  default ApiException translate(Throwable failure) {
    return Errors.translate(failure);
  }
}
