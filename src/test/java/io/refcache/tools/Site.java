package io.refcache.tools;

import static io.refcache.catalog.writes.WriteContext.ANONYMOUS;
import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.catalog.Repository;
import io.refcache.catalog.merge.Combinations;
import io.refcache.catalog.merge.ContentMerger;
import io.refcache.catalog.merge.MergeOptions;
import io.refcache.catalog.reads.Revision;
import io.refcache.cluster.node.Node;
import io.refcache.cluster.node.Stores;
import io.refcache.cluster.node.TestNode;
import io.refcache.model.Commit;
import io.refcache.model.Hash;
import io.refcache.model.NamedTip;
import io.refcache.model.RefQuery;
import io.refcache.model.RefType;
import io.refcache.model.codec.ObjectCodec;
import io.refcache.store.postgres.ObjectRows;
import io.refcache.testing.TestDatabase;
import io.refcache.tools.disk.TempFiles;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.IcebergTable;
import org.projectnessie.model.MergeBehavior;
import org.projectnessie.model.Operation;

/** A database with a node that serves and caches, and one that runs commands. */
public final class Site implements AutoCloseable {
  public static final Progress QUIET = (count, what) -> {};

  public final TestDatabase database;
  public final TestNode server;
  public final Stores tool;
  public final Repository repository;
  private final Node toolNode;

  public Site() {
    this(TestDatabase.create());
  }

  public Site(TestDatabase database) {
    this.database = database;
    server = new TestNode(database).awaitCaching();
    toolNode = TestNode.tool(settings());
    tool = toolNode.stores();
    repository =
        new Repository(server.refs(), server.node().objects(), "main", Clock.systemUTC(), 100);
  }

  public Map<String, String> settings() {
    var settings = new HashMap<>(database.settings());
    settings.put("refcache.lease.term", "1s");
    return settings;
  }

  public Hash tip(String name) {
    return server.refs().find(name).orElseThrow().tip();
  }

  public List<NamedTip> refs() {
    return server.refs().list(RefQuery.ALL).refs().stream().map(NamedTip::of).toList();
  }

  public void create(String name, RefType type, Hash tip) {
    repository.create(name, type, at(null, tip), ANONYMOUS);
  }

  public void branch(String name, Hash tip) {
    create(name, RefType.BRANCH, tip);
  }

  public void assign(String name, Hash tip) {
    repository.assign(at(name, tip(name)), null, at(null, tip), ANONYMOUS);
  }

  public void delete(String name) {
    repository.delete(at(name, tip(name)), null, ANONYMOUS);
  }

  /** Commits tables, new or not, at a snapshot. */
  public Hash put(String branch, long snapshot, String... keys) {
    Hash tip = tip(branch);
    Map<ContentKey, Content> present =
        repository.contents(tip, Stream.of(keys).map(ContentKey::of).toList());
    var operations = new ArrayList<Operation>();
    for (String name : keys) {
      ContentKey key = ContentKey.of(name);
      String id = present.containsKey(key) ? present.get(key).getId() : null;
      operations.add(Operation.Put.of(key, IcebergTable.of("s3://" + name, snapshot, 0, 0, 0, id)));
    }
    var meta = CommitMeta.fromMessage("snapshot " + snapshot);
    return Hash.parse(
        repository
            .commit(at(branch, tip), meta, operations, ANONYMOUS)
            .getTargetBranch()
            .getHash());
  }

  /** Merges a commit by its hash; the source wins conflicts. */
  public void merge(Hash source, String target) {
    var options = new MergeOptions(MergeBehavior.FORCE, List.of(), false, false, false);
    repository.merge(
        at(target, tip(target)),
        at(null, source),
        null,
        options,
        new Combinations(ContentMerger.NONE),
        ANONYMOUS);
  }

  public List<Hash> storedIds() {
    return database.query("select encode(id, 'hex') from objs").stream().map(Hash::parse).toList();
  }

  /** The rule that cleanups and imports keep: every stored commit has all that it reaches. */
  public void assertEveryCommitIsWhole() {
    var rows = new ObjectRows(tool.database());
    var commits = new ArrayList<Hash>();
    rows.findSome(storedIds(), Integer.MAX_VALUE)
        .found()
        .forEach(
            (id, bytes) -> {
              if (ObjectCodec.decode(id, bytes) instanceof Commit) {
                commits.add(id);
              }
            });
    var damage = new ArrayList<Damage>();
    try (var files = new TempFiles()) {
      var walk = new ObjectWalk(files, new ObjectLoader(rows, damage::add), ObjectWalk::allLinks);
      walk.add(commits, null);
      walk.add(refs().stream().map(NamedTip::tip).toList(), null);
      walk.visit(found -> {});
    }
    assertThat(damage).isEmpty();
  }

  private static Revision at(String name, Hash hash) {
    return new Revision(name, hash, List.of());
  }

  @Override
  public void close() {
    toolNode.close();
    server.close();
  }
}
