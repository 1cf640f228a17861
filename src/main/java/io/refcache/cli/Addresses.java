package io.refcache.cli;

import io.refcache.tools.MaintenanceException;
import java.net.URI;
import java.net.URISyntaxException;

/** Reads the address of a server as people copy it. */
public final class Addresses {
  private Addresses() {}

  /** The URL without slashes, or a match of {@code ending}, at its end. */
  public static String root(String text, String ending) {
    String url = text.strip();
    try {
      var uri = new URI(url);
      if (uri.getRawUserInfo() != null) {
        throw new MaintenanceException("The URL must not hold a user name or a password.");
      }
      if (url.matches("(?i)https?://[^?#]+") && uri.getHost() != null) {
        return url.replaceFirst("(" + ending + ")?/*$", "");
      }
    } catch (URISyntaxException e) {
      throw notAnAddress(url);
    }
    throw notAnAddress(url);
  }

  private static MaintenanceException notAnAddress(String url) {
    return new MaintenanceException(
        // A query may hold a token.
        "'"
            + url.replaceFirst("(?s)\\?.*", "?...")
            + "' is not an address of the form http://host:port or https://host/path.");
  }
}
