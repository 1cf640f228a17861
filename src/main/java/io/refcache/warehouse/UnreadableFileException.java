package io.refcache.warehouse;

/** A metadata file is missing, damaged or too large. The message holds nothing of its content. */
public final class UnreadableFileException extends RuntimeException {
  private static final String MISSING = "does not exist";

  private final boolean missing;

  public UnreadableFileException(String file, String cause) {
    super("The metadata file " + file + " " + cause + ".", null, false, false);
    this.missing = cause.equals(MISSING);
  }

  static UnreadableFileException missing(String file) {
    return new UnreadableFileException(file, MISSING);
  }

  public boolean isMissing() {
    return missing;
  }
}
