package io.refcache.testing;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;

/** A Redis Cluster of primaries, which is resharded by the very commands of the manual. */
public final class TestRedisCluster implements TestRedis {
  private static final Path MANUAL = Path.of("docs/operate/redis.md");

  private final List<RedisProcess> servers = new CopyOnWriteArrayList<>();
  private final List<RedisProcess> shards = new CopyOnWriteArrayList<>();
  private final Map<String, String> settings;

  /** Starts three or more shards, and waits until they serve. */
  public TestRedisCluster(int count) {
    shards.addAll(startServers(count));
    settings = TestRedis.settingsOf("cluster", shards);
    shell("redis-cli --cluster create $SERVERS --cluster-yes", shards);
    shards.forEach(shard -> shard.awaitReply("cluster_state:ok", "cluster", "info"));
  }

  @Override
  public Map<String, String> settings() {
    return settings;
  }

  @Override
  public List<RedisProcess> servers() {
    return List.copyOf(servers);
  }

  public List<RedisProcess> shards() {
    return List.copyOf(shards);
  }

  /** Adds shards, and returns once they have their share of the slots. */
  public void growTo(int count) {
    List<RedisProcess> added = startServers(count - shards.size());
    shell(steps("Adding shards"), added);
    shards.addAll(added);
  }

  /** Drains and removes the newest shards, and then kills them. */
  public void shrinkTo(int count) {
    List<RedisProcess> leaving = List.copyOf(shards.subList(count, shards.size()));
    shell(steps("Removing shards"), leaving);
    shards.removeAll(leaving);
    leaving.forEach(RedisProcess::kill);
  }

  /** Starts a replica of a shard, and waits until it has a copy and every shard knows of it. */
  public RedisProcess addReplica(RedisProcess shard) {
    RedisProcess replica = startServers(1).get(0);
    shell(
        "redis-cli --cluster add-node $SERVERS $ANY --cluster-slave --cluster-master-id "
            + shard.cli("cluster", "myid"),
        List.of(replica));
    replica.awaitReply("master_link_status:up", "info", "replication");
    shards.forEach(each -> each.awaitReply("slave", "cluster", "nodes"));
    return replica;
  }

  private List<RedisProcess> startServers(int count) {
    List<RedisProcess> started = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      started.add(
          new RedisProcess(
              "--cluster-enabled", "yes", "--cluster-port", Integer.toString(Ports.free())));
    }
    servers.addAll(started);
    return started;
  }

  private void shell(String script, List<RedisProcess> concerned) {
    var builder = new ProcessBuilder("sh", "-ec", script);
    builder.environment().put("ANY", shards.get(0).address());
    builder
        .environment()
        .put("SERVERS", concerned.stream().map(RedisProcess::address).collect(joining(" ")));
    RedisProcess.run(builder, true);
  }

  private static String steps(String heading) {
    try {
      return Pattern.compile("(?s)### " + heading + "\n.*?```sh\n(.*?)```")
          .matcher(Files.readString(MANUAL))
          .results()
          .findFirst()
          .orElseThrow(() -> new AssertionError(MANUAL + " has no steps under " + heading))
          .group(1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
