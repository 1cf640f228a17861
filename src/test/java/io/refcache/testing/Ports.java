package io.refcache.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;

/** Hands out free loopback ports. */
public final class Ports {
  // Below the ports of outgoing connections, which could take one while its server restarts.
  private static final int COUNT = 12_000 / Forks.COUNT;
  private static final int FIRST = 20_000 + Forks.own() * COUNT;

  private static int next = ThreadLocalRandom.current().nextInt(COUNT);

  private Ports() {}

  /** A port that nothing listens on and that this JVM has not been given lately. */
  public static synchronized int free() {
    IOException failure = null;
    for (int attempt = 0; attempt < COUNT; attempt++) {
      int port = FIRST + next++ % COUNT;
      try (var ignored = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
        return port;
      } catch (IOException e) {
        failure = e;
      }
    }
    throw new IllegalStateException("No port is free", failure);
  }
}
