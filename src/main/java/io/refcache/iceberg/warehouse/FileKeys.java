package io.refcache.iceberg.warehouse;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.io.Files;
import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Gives all spellings of a file's location one key. Engines differ in schemes, slashes and
 * escaping, and may go through links. Two files that share a key are both kept, which is the safe
 * mistake.
 */
public final class FileKeys {
  private static final Pattern FORM =
      Pattern.compile(
          "(?:file:(?://[^/]*)?)?(/.*)|[\\w+.-]+://([^/@]*)[^/]*(/.*)",
          Pattern.DOTALL | Pattern.CASE_INSENSITIVE);
  private static final Pattern ESCAPE = Pattern.compile("%(\\p{XDigit}{2})");

  private FileKeys() {}

  /** For a folder, also the keys of where its links lead. Empty if the location is not absolute. */
  public static List<String> of(String location) {
    Matcher form = FORM.matcher(location);
    if (!form.matches()) {
      return List.of();
    }
    String local = form.group(1);
    if (local == null) {
      return List.of(tidy(form.group(2) + form.group(3)));
    }
    return Stream.concat(
            Stream.of(local), Stream.of(local, unescape(local)).distinct().map(FileKeys::realPath))
        .distinct()
        .map(FileKeys::tidy)
        .toList();
  }

  /** A short form of a key, which is stored. */
  public static long fingerprint(String key) {
    return Hashing.sha256().hashString(key, UTF_8).asLong();
  }

  private static String tidy(String path) {
    String plain = unescape(path).replace('+', ' ');
    boolean isSimple =
        !plain.contains("//")
            && !plain.contains("/.")
            && !plain.endsWith("/")
            && plain.charAt(0) != '.';
    return isSimple ? plain : Files.simplifyPath(plain);
  }

  /** Until nothing is left to undo, so that it does not matter how often a name was escaped. */
  private static String unescape(String path) {
    if (path.indexOf('%') < 0) {
      return path;
    }
    String bytes = new String(path.getBytes(UTF_8), ISO_8859_1);
    while (ESCAPE.matcher(bytes).find()) {
      bytes =
          ESCAPE
              .matcher(bytes)
              .replaceAll(
                  escape ->
                      Matcher.quoteReplacement(
                          Character.toString(Integer.parseInt(escape.group(1), 16))));
    }
    return new String(bytes.getBytes(ISO_8859_1), UTF_8);
  }

  private static String realPath(String path) {
    try {
      return new File(path).getCanonicalPath();
    } catch (IOException noSuchName) {
      return path;
    }
  }
}
