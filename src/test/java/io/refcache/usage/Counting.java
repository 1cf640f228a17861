package io.refcache.usage;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.refcache.cluster.redis.RedisLink;
import io.refcache.cluster.redis.TestLinks;
import io.refcache.model.usage.Usage;
import io.refcache.model.usage.UsageSubject;
import io.refcache.settings.UsageSettings;
import io.refcache.store.postgres.RepositoryRow;
import io.refcache.store.postgres.connection.Database;
import io.refcache.store.postgres.connection.Schema;
import io.refcache.store.postgres.usage.UsageStore;
import io.refcache.testing.TcpProxy;
import io.refcache.testing.TestDatabase;
import io.refcache.testing.TestPools;
import io.refcache.testing.TestRedis;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.projectnessie.model.ContentKey;

/** A repository, and nodes that count in it. Their timers are off: a test takes each step. */
final class Counting implements AutoCloseable {
  final TestDatabase server = TestDatabase.create();
  private final Schema schema = TestPools.migrate(server, server.url());
  private final List<Runnable> closers = new ArrayList<>();
  final Database database = open(server, Duration.ofSeconds(30));
  final UsageStore store = new UsageStore(database);
  private final UUID id = initialize(database);

  /** One node, whose link to the database can be broken. */
  record Counter(UsageCounts counts, TcpProxy link, Database database, MeterRegistry meters) {
    /** Also does what failed heartbeats would, without which each call waits for a connection. */
    void loseDatabase() {
      link.refuse();
      database.setKnownDown(() -> true);
    }

    void regainDatabase() {
      link.pass();
      database.setKnownDown(null);
    }

    Counter read(String ref, int times, String... tables) {
      for (int i = 0; i < times; i++) {
        counts.count(false, ref, List.of(tables).stream().map(ContentKey::of).toList(), null);
      }
      return this;
    }

    boolean write() {
      return counts.write();
    }

    UsageAnswer ref(String name) {
      return counts.usageOf(UsageSubject.ref(name));
    }

    double waiting() {
      return meters.get("refcache.usage.waiting").gauge().value();
    }
  }

  Counter node() {
    return node(null, 1 << 20);
  }

  Counter node(TestRedis redis, long bufferBytes) {
    var meters = new SimpleMeterRegistry();
    var proxy = new TcpProxy(server.port());
    closers.add(proxy::close);
    RedisLink link = redis == null ? null : connect(redis, meters);
    Database through = open(server.through(proxy.port()), Duration.ofSeconds(2));
    var counts = new UsageCounts(through, link, new UsageSettings(true, bufferBytes), meters);
    return new Counter(counts, proxy, through, meters);
  }

  Usage stored(UsageSubject subject) {
    return store.totals(List.of(subject)).get(subject).stored();
  }

  long storedReads(String ref) {
    return stored(UsageSubject.ref(ref)).reads();
  }

  long rows(String table) {
    return Long.parseLong(server.query("select count(*) from " + table).get(0));
  }

  void createRef(String name, String age) {
    server.execute(
        "insert into refs (name, type, tip, created_at) values ('%s', 'TAG', '', now() - interval '%s')"
            .formatted(name, age));
  }

  static UsageSubject table(String name) {
    return Subjects.table(ContentKey.of(name));
  }

  private RedisLink connect(TestRedis redis, MeterRegistry meters) {
    var link =
        new RedisLink(TestLinks.servers(redis.settings()), id, Duration.ofSeconds(2), meters);
    closers.add(link::close);
    TestLinks.eventually().until(link::isUp);
    return link;
  }

  private Database open(TestDatabase through, Duration replyTimeout) {
    var opened =
        new Database(
            TestPools.open(through, through.url() + "?prepareThreshold=0", 2, false),
            schema,
            replyTimeout,
            new SimpleMeterRegistry());
    closers.add(opened::close);
    return opened;
  }

  @Override
  public void close() {
    closers.forEach(Runnable::run);
  }

  private static UUID initialize(Database database) {
    var row = new RepositoryRow(database);
    row.initialize("main");
    return row.describe().id();
  }
}
