package io.refcache.store;

import org.jspecify.annotations.Nullable;

/** Where the database is, and whom to sign in as. */
public record DatabaseAddress(String url, @Nullable String username, @Nullable String password) {
  /** Without the query string, which may hold a password. */
  @Override
  public String toString() {
    return url.replaceFirst("\\?.*", "");
  }
}
