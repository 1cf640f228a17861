package io.refcache.iceberg.planning;

import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The clients for which a plan must differ, or they would get wrong rows. */
public enum Client {
  /** Iceberg's Java library, and so Spark and Flink. */
  JAVA,
  PYICEBERG,
  OTHER;

  /** Any sign of Java counts, since a proxy may drop a header, and Spark would then lose rows. */
  public static Client of(UnaryOperator<@Nullable String> header) {
    String version = String.valueOf(header.apply("X-Client-Version"));
    String agent = String.valueOf(header.apply("User-Agent"));
    if (version.startsWith("Apache Iceberg")
        || agent.startsWith("Apache-HttpClient")
        || header.apply("X-Client-Git-Commit-Short") != null) {
      return JAVA;
    }
    return version.startsWith("PyIceberg") || agent.startsWith("PyIceberg") ? PYICEBERG : OTHER;
  }
}
