package io.refcache.server;

import io.quarkus.runtime.annotations.QuarkusMain;
import java.security.Security;

/** The entry point: serves or, given arguments, runs a command. */
@QuarkusMain
public final class Main {
  private Main() {}

  public static void main(String... arguments) {
    // The JDK would keep DNS answers for longer than the look-up interval, and past a failover.
    Security.setProperty("networkaddress.cache.ttl", "1");
    Security.setProperty("networkaddress.cache.negative.ttl", "1");
    // The JDK keeps only five idle connections to a store, and many threads read at a time.
    System.getProperties().putIfAbsent("http.maxConnections", "128");
    if (arguments.length > 0) {
      System.exit(CommandRun.run(arguments));
    }
    ServerRun.run();
  }
}
