package io.refcache.testing;

import java.util.List;
import java.util.Map;
import java.util.UUID;

/** A primary with one replica. */
public final class TestRedisReplicas implements TestRedis {
  private final RedisProcess first = new RedisProcess();
  private final RedisProcess second =
      new RedisProcess("--replicaof", "127.0.0.1", Integer.toString(first.port()));
  private volatile RedisProcess primary = first;

  public TestRedisReplicas() {
    second.awaitReply("master_link_status:up", "info", "replication");
  }

  @Override
  public Map<String, String> settings() {
    return TestRedis.settingsOf("replication", servers());
  }

  @Override
  public List<RedisProcess> servers() {
    return List.of(first, second);
  }

  public RedisProcess primary() {
    return primary;
  }

  /** Waits until the replica has all that was written before this call. */
  public void awaitReplica() {
    String mark = UUID.randomUUID().toString();
    first.cli("set", "mark", mark);
    second.awaitReply(mark, "get", "mark");
  }

  /** Once: lets the replica catch up, kills the primary and promotes the replica. */
  public void failOver() {
    awaitReplica();
    first.kill();
    second.awaitReply("OK", "replicaof", "no", "one");
    primary = second;
  }
}
