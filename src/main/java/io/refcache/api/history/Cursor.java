package io.refcache.api.history;

import static com.google.common.base.Strings.nullToEmpty;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.refcache.api.http.ApiException;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A place in the record of changes, between two events. Opaque to clients, and valid on every node.
 *
 * <p>Version 0.2.0 takes the fingerprint for a part of the name, which it only compares with
 * others. "!" sorts before every character of a name. So, put after the name, it leads that release
 * to the next change; put before it, to the start of this one. Neither skips a later event.
 *
 * @param name empty between two versions
 * @param midway whether its change has further events
 * @param fingerprint that of the record {@link #upTo} here; empty in a cursor of version 0.2.0
 */
record Cursor(long version, String name, int event, boolean midway, String fingerprint) {
  private static final Pattern FORM = Pattern.compile("(\\d{1,18})-(\\d{1,4})-([\\w-]*)");
  private static final Pattern LAST_PART = Pattern.compile("([\"-~]*)(?:!(\\w+)!([\"-~]*))?");

  /** Before all changes of a version. */
  static Cursor before(long version) {
    return new Cursor(version, "", 0, false, "");
  }

  Cursor with(String newFingerprint) {
    return new Cursor(version, name, event, midway, newFingerprint);
  }

  /** The last version of which anything lies before it. */
  long upTo() {
    return name.isEmpty() ? version - 1 : version;
  }

  /** The cursor of an event lies just after it. */
  Cursor beforeItsEvent() {
    return new Cursor(version, name, Math.max(0, event - 1), true, fingerprint);
  }

  static Cursor parse(String text) {
    Matcher form = FORM.matcher(text.strip());
    try {
      if (form.matches()) {
        Matcher last =
            LAST_PART.matcher(new String(Base64.getUrlDecoder().decode(form.group(3)), US_ASCII));
        if (last.matches()) {
          boolean midway = !nullToEmpty(last.group(3)).isEmpty();
          return new Cursor(
              Long.parseLong(form.group(1)),
              last.group(midway ? 3 : 1),
              Integer.parseInt(form.group(2)),
              midway,
              nullToEmpty(last.group(2)));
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
    String mark = fingerprint.isEmpty() ? "" : "!" + fingerprint + "!";
    String last = midway ? mark + name : name + mark;
    return version
        + "-"
        + event
        + "-"
        + Base64.getUrlEncoder().withoutPadding().encodeToString(last.getBytes(US_ASCII));
  }
}
