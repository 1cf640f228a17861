package io.refcache.api.extensions;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.refcache.api.http.ApiException;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A place in the record of changes, between two events. Opaque to clients, and valid on every node.
 */
record Cursor(long version, String name, int event) {
  private static final Pattern FORM = Pattern.compile("(\\d{1,18})-(\\d{1,4})-([\\w-]*)");

  /** Before all changes of a version. */
  static Cursor before(long version) {
    return new Cursor(version, "", 0);
  }

  /** The cursor of an event lies just after it. */
  Cursor beforeItsEvent() {
    return new Cursor(version, name, Math.max(0, event - 1));
  }

  static Cursor parse(String text) {
    Matcher form = FORM.matcher(text.strip());
    try {
      if (form.matches()) {
        String name = new String(Base64.getUrlDecoder().decode(form.group(3)), US_ASCII);
        if (name.matches("[!-~]*")) {
          return new Cursor(Long.parseLong(form.group(1)), name, Integer.parseInt(form.group(2)));
        }
      }
    } catch (IllegalArgumentException e) {
      throw invalid();
    }
    throw invalid();
  }

  private static ApiException invalid() {
    return ApiException.badRequest("The cursor is not one that this route has given out");
  }

  @Override
  public String toString() {
    return version
        + "-"
        + event
        + "-"
        + Base64.getUrlEncoder().withoutPadding().encodeToString(name.getBytes(US_ASCII));
  }
}
