package io.refcache.server;

import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.annotations.QuarkusMain;
import java.security.Security;

/** The entry point. */
@QuarkusMain
public final class Main {
  private Main() {}

  public static void main(String... arguments) {
    // The JDK would keep DNS answers for longer than the look-up interval, and past a failover.
    Security.setProperty("networkaddress.cache.ttl", "1");
    Security.setProperty("networkaddress.cache.negative.ttl", "1");
    System.setErr(new QuietParserStream(System.err));
    Quarkus.run(arguments);
  }
}
