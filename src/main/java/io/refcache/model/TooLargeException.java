package io.refcache.model;

/** A request needs more memory than this node could ever give it. Nothing was changed. */
public final class TooLargeException extends RuntimeException {
  private final long limitBytes;

  public TooLargeException(long limitBytes) {
    this(limitBytes, "This request", "Split it up");
  }

  public TooLargeException(long limitBytes, String subject, String remedy) {
    super(
        "%s needs more than %d MiB of this node's memory. Nothing was changed. %s, or give the node a larger heap."
            .formatted(subject, limitBytes >> 20, remedy),
        null,
        false,
        false);
    this.limitBytes = limitBytes;
  }

  public long limitBytes() {
    return limitBytes;
  }
}
