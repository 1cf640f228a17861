package io.refcache.model;

/** A request needs more memory than this node could ever give it. Nothing was changed. */
public final class TooLargeException extends RuntimeException {
  private final long limitBytes;

  public TooLargeException(long limitBytes) {
    super(
        "This request needs more than "
            + (limitBytes >> 20)
            + " MiB of this node's memory. Nothing was changed. Split it up, or give the node a larger heap.",
        null,
        false,
        false);
    this.limitBytes = limitBytes;
  }

  public long limitBytes() {
    return limitBytes;
  }
}
