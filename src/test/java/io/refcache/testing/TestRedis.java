package io.refcache.testing;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Map;
import java.util.Set;

/** Real Redis servers on loopback, in one of the arrangements that a node can use. */
public interface TestRedis extends AutoCloseable {
  /** The settings that point a node here, with a timeout that a busy test machine can keep. */
  Map<String, String> settings();

  /** All that were started, ended ones too. */
  List<RedisProcess> servers();

  /** The names, in lower case, of the commands that the running servers have been sent. */
  default Set<String> commandsRun() {
    return servers().stream()
        .filter(RedisProcess::isAlive)
        .flatMap(server -> server.cli("info", "commandstats").lines())
        .filter(line -> line.startsWith("cmdstat_"))
        .map(line -> line.substring("cmdstat_".length(), line.indexOf(':')))
        .collect(toSet());
  }

  @Override
  default void close() {
    servers().forEach(RedisProcess::kill);
  }

  static Map<String, String> settingsOf(String type, List<RedisProcess> hosts) {
    return Map.of(
        "quarkus.redis.client-type",
        type,
        "quarkus.redis.hosts",
        hosts.stream().map(host -> "redis://" + host.address()).collect(joining(",")),
        "quarkus.redis.timeout",
        "2s");
  }
}
