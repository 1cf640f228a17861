package io.refcache.warehouse;

/** A metadata file is missing, damaged or too large. The message holds nothing of its content. */
public final class UnreadableFileException extends RuntimeException {
  public UnreadableFileException(String file, String cause) {
    super("The metadata file " + file + " " + cause + ".", null, false, false);
  }
}
