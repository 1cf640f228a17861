package io.refcache.cluster.cache.shared;

import static io.refcache.cluster.redis.TestLinks.eventually;
import static io.refcache.testing.TestClient.EMPTY;
import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.testing.NodeProcess;
import io.refcache.testing.Ports;
import io.refcache.testing.Programs;
import io.refcache.testing.Reaper;
import io.refcache.testing.RedisProcess;
import io.refcache.testing.Reply;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The packaged service, on a Redis with TLS and a password. */
class SharedTierIT {
  private static final String PASSWORD = "pa$$word-${of}";

  private final Path folder = Reaper.temporaryFolder("certificate");
  private final String certificate = folder.resolve("certificate.pem").toString();
  private final String key = folder.resolve("key.pem").toString();
  private final int tlsPort = Ports.free();

  @Test
  void aNodeStartsWithoutRedisAndALaterOneStartsWarm() {
    var database = TestDatabase.create();
    try (var redis = securedRedis();
        var first = node(database);
        var second = node(database)) {
      redis.kill();
      NodeProcess.startAll(first, second);
      assertThat(first.metric("refcache_redis_up")).isZero();
      TestClient api = first.api();
      String early = api.commitTable("main", EMPTY, "early").hash();
      assertThat(first.metric("refcache_shared_writes_total", "outcome=dropped")).isPositive();

      redis.start();
      eventually()
          .until(() -> first.metric("refcache_redis_up") + second.metric("refcache_redis_up") == 2);
      api.createBranch("work", EMPTY).ok();
      String one = api.commitTable("work", EMPTY, "one").hash();
      api.commitTable("work", one, "two").ok();
      var paths = List.of("/trees/work/contents/one", "/trees/work/entries", "/trees/work/history");
      List<Reply> expected = paths.stream().map(path -> api.get(path).ok()).toList();
      eventually()
          .until(
              () ->
                  first.metric("refcache_shared_writes_total", "cache=results", "outcome=written")
                      == 2);

      for (int i = 0; i < paths.size(); i++) {
        Reply reply = second.api().get(paths.get(i));
        assertThat(reply.body()).isEqualTo(expected.get(i).body());
        assertThat(reply.header("ETag")).isPresent().isEqualTo(expected.get(i).header("ETag"));
      }
      assertThat(second.metric("refcache_database_queries_total", "kind=objects")).isZero();
      assertThat(second.metric("refcache_shared_reads_total", "cache=results", "outcome=hit"))
          .isEqualTo(2);
      assertThat(redis.cli("-a", PASSWORD, "info", "commandstats"))
          .contains("cmdstat_getrange")
          .doesNotContain("cmdstat_keys");

      redis.kill();
      second.api().content("main@" + early, "early").ok();
      eventually().until(() -> second.metric("refcache_redis_up") == 0);
      second.management().get("/q/health/ready").ok();
      assertThat(second.log())
          .containsOnlyOnce("until it answers again")
          .doesNotContain("ERROR", PASSWORD);
    }
  }

  private NodeProcess node(TestDatabase database) {
    return new NodeProcess(database)
        .environment("QUARKUS_REDIS_HOSTS", "rediss://127.0.0.1:" + tlsPort + " ")
        .environment("QUARKUS_REDIS_PASSWORD", PASSWORD)
        .environment("QUARKUS_REDIS_TIMEOUT", "2s")
        .environment("QUARKUS_REDIS_TLS_TRUST_CERTIFICATE_PEM", "true")
        .environment("QUARKUS_REDIS_TLS_TRUST_CERTIFICATE_PEM_CERTS", certificate);
  }

  private RedisProcess securedRedis() {
    String options =
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=redis -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem";
    var openssl = new ProcessBuilder(Programs.require("openssl").toString());
    openssl.command().addAll(List.of(options.split(" ")));
    assertThat(Reaper.start(openssl.directory(folder.toFile())).onExit().join().exitValue())
        .isZero();
    return new RedisProcess(
        "--requirepass", PASSWORD,
        "--tls-port", Integer.toString(tlsPort),
        "--tls-cert-file", certificate,
        "--tls-key-file", key,
        "--tls-auth-clients", "no");
  }
}
