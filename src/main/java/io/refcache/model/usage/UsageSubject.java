package io.refcache.model.usage;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * What is counted: a ref, or a table on all refs together.
 *
 * @param name of a table, its key in the escaped form of paths
 */
public record UsageSubject(Kind kind, String name) {
  public enum Kind {
    REF,
    TABLE
  }

  public UsageSubject {
    // Names that are stored as the same bytes, as those with lone surrogates are, must be equal.
    name = new String(name.getBytes(UTF_8), UTF_8);
  }

  public static UsageSubject ref(String name) {
    return new UsageSubject(Kind.REF, name);
  }
}
