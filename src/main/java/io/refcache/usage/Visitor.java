package io.refcache.usage;

/** Who sent a request: a principal, or else an address and a user agent. The rest is empty. */
public record Visitor(String principal, String address, String userAgent) {
  public static Visitor signedIn(String principal) {
    return new Visitor(principal, "", "");
  }

  public static Visitor anonymous(String address, String userAgent) {
    return new Visitor("", address, userAgent);
  }

  /** An estimate of the heap that it takes. */
  int weight() {
    return 192 + principal.length() + userAgent.length();
  }
}
