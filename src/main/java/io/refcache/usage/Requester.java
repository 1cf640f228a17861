package io.refcache.usage;

/** Who sent a request: a principal, or else an address and a user agent. The rest is empty. */
public record Requester(String principal, String address, String userAgent) {
  public static Requester signedIn(String principal) {
    return new Requester(principal, "", "");
  }

  public static Requester anonymous(String address, String userAgent) {
    return new Requester("", address, userAgent);
  }

  /** An estimate of the heap that it takes. */
  public int weight() {
    return 192 + principal.length() + userAgent.length();
  }
}
