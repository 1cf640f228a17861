package io.refcache.iceberg.warehouse;

import org.jspecify.annotations.Nullable;

/** A metadata file is missing, damaged or too large. The message holds nothing of its content. */
public final class UnreadableFileException extends RuntimeException {
  private static final String MISSING = "does not exist";

  private final boolean missing;

  public UnreadableFileException(String file, String cause) {
    this(file, cause, null);
  }

  /** {@code detail} is a parser's refusal, which may quote the file. */
  public UnreadableFileException(String file, String cause, @Nullable RuntimeException detail) {
    super("The metadata file " + file + " " + cause + ".", detail, false, false);
    this.missing = cause.equals(MISSING);
  }

  static UnreadableFileException missing(String file) {
    return new UnreadableFileException(file, MISSING);
  }

  public boolean isMissing() {
    return missing;
  }
}
