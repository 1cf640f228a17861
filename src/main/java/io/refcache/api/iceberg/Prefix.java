package io.refcache.api.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refcache.api.http.Query;
import io.refcache.catalog.reads.Revision;
import java.net.URLEncoder;
import org.jspecify.annotations.Nullable;

/**
 * What a prefix names: {@code ref[@hash][|warehouse]}. As in Nessie, the character 0x1F may stand
 * for a slash in the ref.
 *
 * @param ref empty for the default branch
 * @param warehouse null for the default one
 */
record Prefix(String ref, @Nullable String warehouse) {
  static Prefix parse(String raw) {
    String text = Query.decodePath(raw);
    // DuckDB has escaped prefixes twice, and no ref has a % in its name.
    if (text.indexOf('%') >= 0 && text.indexOf('|') < 0) {
      text = Query.decodePath(text);
    }
    return of(text);
  }

  static Prefix of(String text) {
    int bar = text.indexOf('|');
    return new Prefix(
        (bar < 0 ? text : text.substring(0, bar)).replace('\u001f', '/'),
        bar < 0 || bar == text.length() - 1 ? null : text.substring(bar + 1));
  }

  Revision revision(String defaultBranch) {
    return Revision.parse(ref.isEmpty() ? "-" : ref, defaultBranch);
  }

  /** Clients paste it into paths as it is. */
  String escaped() {
    return escape(ref.replace('/', '\u001f') + (warehouse == null ? "" : "|" + warehouse));
  }

  static String escape(String segment) {
    return URLEncoder.encode(segment, UTF_8).replace("+", "%20");
  }
}
