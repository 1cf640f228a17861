package io.refcache.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.refcache.catalog.merge.Combinations;
import io.refcache.catalog.merge.ContentMerger;
import io.refcache.catalog.merge.MergeOptions;
import io.refcache.catalog.reads.KeyRange;
import io.refcache.catalog.reads.Revision;
import io.refcache.catalog.writes.WriteContext;
import io.refcache.model.Hash;
import io.refcache.model.RefType;
import io.refcache.model.RepositoryException;
import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.projectnessie.error.ErrorCode;
import org.projectnessie.error.ReferenceConflicts;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.CommitResponse;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.IcebergTable;
import org.projectnessie.model.MergeResponse;
import org.projectnessie.model.Namespace;
import org.projectnessie.model.Operation;
import org.projectnessie.model.ReferenceMetadata;

/** A repository in memory, with short ways to use it. Keys are written with dots. */
final class Catalog {
  private static final AtomicReference<Instant> LAST_TIME = new AtomicReference<>(Instant.EPOCH);

  /** Never gives a time twice, so that of two commits the later one is the newer. */
  private static final Clock RISING_CLOCK =
      ((InstantSource) () -> LAST_TIME.updateAndGet(Catalog::after)).withZone(ZoneOffset.UTC);

  final InMemoryObjectStore objects;
  final InMemoryRefStore refs;
  final Repository repository;

  Catalog() {
    this(new InMemoryObjectStore());
  }

  private Catalog(InMemoryObjectStore objects) {
    this(objects, new InMemoryRefStore(objects), 1000);
  }

  private Catalog(InMemoryObjectStore objects, InMemoryRefStore refs, int maxQueuedWrites) {
    this.objects = objects;
    this.refs = refs;
    this.repository = new Repository(refs, objects, "main", RISING_CLOCK, maxQueuedWrites);
  }

  private static Instant after(Instant last) {
    return Collections.max(List.of(Instant.now(), last.plusNanos(1000)));
  }

  Catalog anotherNode(int maxQueuedWrites) {
    return new Catalog(objects, refs.anotherNode(), maxQueuedWrites);
  }

  static Revision at(String text) {
    return Revision.parse(text, "main");
  }

  static Revision at(String name, Hash hash) {
    return new Revision(name, hash, List.of());
  }

  static Combinations noTables() {
    return new Combinations(ContentMerger.NONE);
  }

  static ContentKey key(String dotted) {
    return ContentKey.of(dotted.split("\\.", -1));
  }

  static IcebergTable table(long snapshot) {
    return IcebergTable.of("s3://lake/metadata/" + snapshot + ".json", snapshot, 0, 0, 0);
  }

  static Operation put(String key, Content content) {
    return Operation.Put.of(key(key), content);
  }

  static Operation newTable(String key) {
    return put(key, table(0));
  }

  static Operation namespace(String key) {
    return put(key, Namespace.of(key(key)));
  }

  static Operation delete(String key) {
    return Operation.Delete.of(key(key));
  }

  static <T> List<T> list(Iterator<T> items) {
    var list = new ArrayList<T>();
    items.forEachRemaining(list::add);
    return list;
  }

  static void assertRefused(ErrorCode code, String fragment, Runnable request) {
    var refusal = catchThrowableOfType(RepositoryException.class, request::run);
    assertThat(refusal).hasMessageContaining(fragment);
    assertThat(refusal.code()).isEqualTo(code);
  }

  /** The conflicts of a request that must fail, each as its type and key. */
  static List<String> conflictsOf(Runnable request) {
    var refusal = catchThrowableOfType(RepositoryException.class, request::run);
    assertThat(refusal).isNotNull();
    assertThat(refusal.code()).as(refusal.getMessage()).isEqualTo(ErrorCode.REFERENCE_CONFLICT);
    return ((ReferenceConflicts) refusal.details())
        .conflicts().stream().map(it -> it.conflictType() + " " + it.key()).toList();
  }

  Hash resolve(String revision) {
    return repository.resolve(at(revision), "Hash").commit();
  }

  Revision head(String name) {
    return at(name, resolve(name));
  }

  Hash rename(String branch, String from, String to) {
    return commit(branch, delete(from), put(to, content(branch, from)));
  }

  /** A put of a new snapshot into a table that exists. */
  Operation update(String revision, String key, long snapshot) {
    return put(key, table(snapshot).withId(content(revision, key).getId()));
  }

  Hash commit(String branch, Operation... operations) {
    return commit(head(branch), operations);
  }

  Hash commit(Revision branch, Operation... operations) {
    var response = commit(branch, WriteContext.ANONYMOUS, operations);
    return Hash.parse(response.getTargetBranch().getHash());
  }

  CommitResponse commit(Revision branch, WriteContext context, Operation... operations) {
    return repository.commit(branch, CommitMeta.fromMessage("m"), List.of(operations), context);
  }

  void branch(String name, Hash from) {
    repository.create(name, RefType.BRANCH, at(null, from), WriteContext.ANONYMOUS);
  }

  MergeResponse merge(String source, String target, MergeOptions options) {
    return repository.merge(
        head(target), head(source), null, options, noTables(), WriteContext.ANONYMOUS);
  }

  Content content(String revision, String key) {
    return repository.contents(resolve(revision), List.of(key(key))).get(key(key));
  }

  Map<String, Content> contents(String revision) {
    var contents = new LinkedHashMap<String, Content>();
    repository
        .entries(resolve(revision), KeyRange.ALL, entry -> true, true)
        .forEachRemaining(entry -> contents.put(entry.getName().toString(), entry.getContent()));
    return contents;
  }

  /** Nothing that the refs reach is missing, and nothing else was stored. */
  void assertStoresExactlyWhatIsReachable(String... names) {
    var reached = new HashSet<Hash>();
    var waiting = new ArrayDeque<Hash>();
    List.of(names).forEach(name -> waiting.add(resolve(name)));
    while (!waiting.isEmpty()) {
      Hash id = waiting.remove();
      if (!id.isEmpty() && reached.add(id)) {
        waiting.addAll(objects.find(id).orElseThrow().references());
      }
    }
    assertThat(objects.all().size()).as("stored objects").isEqualTo(reached.size());
  }

  ReferenceMetadata metadata(String name, Hash defaultTip) {
    return repository
        .describe(refs.find(name).stream().iterator(), defaultTip, ref -> true)
        .next()
        .getMetadata();
  }
}
