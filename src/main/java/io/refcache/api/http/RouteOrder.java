package io.refcache.api.http;

import io.quarkus.vertx.http.runtime.security.SecurityHandlerPriorities;

/** Where handlers stand in the router of the public port. Lower numbers come first. */
public final class RouteOrder {
  /**
   * After CORS, whose preflight requests have no token, and before Quarkus's security handlers,
   * which would cost every request several allocations and a signature check.
   */
  public static final int SIGN_IN = -SecurityHandlerPriorities.AUTHENTICATION - 50;

  /** What concerns browsers, which come without a token at first. */
  public static final int PAGES = SIGN_IN - 1;

  public static final int API = SIGN_IN + 1;

  private RouteOrder() {}
}
