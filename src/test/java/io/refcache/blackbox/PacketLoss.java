package io.refcache.blackbox;

import io.refcache.testing.Programs;
import java.util.List;

/**
 * Makes the kernel drop all packets of a loopback port, by routing them to an interface that leads
 * nowhere. Only in the network namespace that {@code bench/faults outages} makes, which has that
 * route.
 */
final class PacketLoss {
  private PacketLoss() {}

  static void begin(int port) {
    Programs.run(
        "ip", "route", "replace", "default", "dev", "nowhere", "table", "7"); // Fails elsewhere.
    for (String direction : List.of("sport", "dport")) {
      Programs.run(
          "ip", "rule", "add", "pref", "10", direction, String.valueOf(port), "table", "7");
    }
  }

  static void end() {
    Programs.run("ip", "rule", "flush", "table", "7");
  }
}
