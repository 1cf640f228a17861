package io.refcache.store;

import org.jspecify.annotations.Nullable;

/**
 * Where the database is, and whom to sign in as.
 *
 * @param readOnly nothing will be written, and a standby's older state will do
 */
public record DatabaseAddress(
    String url, @Nullable String username, @Nullable String password, boolean readOnly) {
  public DatabaseAddress(String url, @Nullable String username, @Nullable String password) {
    this(url, username, password, false);
  }

  /** Without the query string, which may hold a password. */
  @Override
  public String toString() {
    return url.replaceFirst("\\?.*", "");
  }
}
