package io.refcache.repository;

import static io.refcache.repository.Catalog.delete;
import static io.refcache.repository.Catalog.key;
import static io.refcache.repository.Catalog.newTable;
import static io.refcache.repository.Catalog.put;
import static io.refcache.repository.Catalog.table;
import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.model.Hash;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.Content;
import org.projectnessie.model.MergeBehavior;
import org.projectnessie.model.MergeResponse;

class HistoryPropertyTest {
  private static final List<String> BRANCHES = List.of("main", "one", "two");

  /** A commit as a plain walk sees it; {@code chain} is newest first. */
  private record Plain(Hash id, Instant time, List<Plain> chain, BitSet reaches) {}

  @Property(tries = 30, seed = "20240612", shrinking = ShrinkingMode.OFF)
  void skippingGivesWhatWalkingGives(@ForAll long seed) {
    var random = new Random(seed);
    var store = new InMemoryObjectStore();
    List<Plain> commits = randomHistory(random, store);
    var graph = new CommitGraph(store::findAll);
    for (int round = 0; round < 100; round++) {
      Plain one = commits.get(random.nextInt(commits.size()));
      Plain other = commits.get(random.nextInt(commits.size()));
      List<Hash> chain = one.chain().stream().map(Plain::id).toList();

      int distance = random.nextInt(chain.size());
      assertThat(graph.ancestorAt(one.id(), chain.size() - distance))
          .isEqualTo(chain.get(distance));
      assertThat(graph.chain(one.id(), distance + 1).stream().map(commit -> commit.id()).toList())
          .isEqualTo(chain.subList(0, distance + 1));
      assertThat(graph.isOnChain(other.id(), one.id())).isEqualTo(chain.contains(other.id()));
      assertThat(graph.asOf(one.id(), other.time()))
          .isEqualTo(firstOf(one.chain(), commit -> !commit.time().isAfter(other.time())));
      assertThat(graph.forkPoint(one.id(), other.id()))
          .isEqualTo(firstOf(other.chain(), commit -> chain.contains(commit.id())));

      var common = (BitSet) one.reaches().clone();
      common.and(other.reaches());
      Hash newestCommon =
          common.stream()
              .mapToObj(position -> commits.get(position).id())
              .min(
                  Comparator.comparing((Hash id) -> -graph.commit(id).ancestry().generation())
                      .thenComparing(Comparator.naturalOrder()))
              .orElse(Hash.EMPTY);
      assertThat(MergeBase.find(graph, one.id(), other.id()).commit()).isEqualTo(newestCommon);
    }
  }

  private static Hash firstOf(List<Plain> chain, Predicate<Plain> wanted) {
    return chain.stream().filter(wanted).map(Plain::id).findFirst().orElse(Hash.EMPTY);
  }

  /** Several roots, forks and criss-cross merges, made under a clock that steps back. */
  private static List<Plain> randomHistory(Random random, InMemoryObjectStore store) {
    var importer = new CommitImporter(store::findAll, store::putAll);
    var commits = new ArrayList<Plain>();
    var tips = new Plain[2 + random.nextInt(4)];
    int mergeOdds = 2 + random.nextInt(20);
    for (int position = 0; position < 250; position++) {
      int branch = random.nextInt(tips.length);
      boolean forks = position > 0 && random.nextInt(40) == 0;
      Plain parent = forks ? commits.get(random.nextInt(position)) : tips[branch];
      Instant time = Instant.ofEpochSecond(1000 + position - (random.nextInt(9) == 0 ? 60 : 0));
      Hash id = Hash.parse("%08x".formatted(position));
      var commit = new Plain(id, time, new ArrayList<>(), new BitSet());
      var parents = new ArrayList<>(List.of(parent == null ? Hash.EMPTY : parent.id()));
      commit.chain().add(commit);
      commit.reaches().set(position);
      if (parent != null) {
        commit.chain().addAll(parent.chain());
        commit.reaches().or(parent.reaches());
      }
      if (position > 0 && random.nextInt(mergeOdds) == 0) {
        Plain merged = commits.get(random.nextInt(Math.max(0, position - 30), position));
        parents.add(merged.id());
        commit.reaches().or(merged.reaches());
      }
      var meta = CommitMeta.builder().message("").commitTime(time).build();
      importer.add(id, parents, meta, List.of());
      commits.add(commit);
      tips[branch] = commit;
    }
    importer.flush();
    return commits;
  }

  @Property(tries = 30, seed = "20240613", shrinking = ShrinkingMode.OFF)
  void mergesAndDiffsAreThoseOfPlainMaps(@ForAll long seed) {
    var random = new Random(seed);
    var catalog = new Catalog();
    var states = new HashMap<Hash, Map<String, Content>>(Map.of(Hash.EMPTY, Map.of()));
    List<String> keys = IntStream.range(10, 22).mapToObj(i -> "t" + i).toList();
    catalog.branch("one", Hash.EMPTY);
    catalog.branch("two", Hash.EMPTY);
    for (int round = 0; round < 80; round++) {
      String branch = BRANCHES.get(random.nextInt(3));
      var state = new TreeMap<>(states.get(catalog.resolve(branch)));
      String key = keys.get(random.nextInt(keys.size()));
      String otherKey = keys.get(random.nextInt(keys.size()));
      if (random.nextInt(3) == 0) {
        merge(random, catalog, branch, keys, states, state);
      } else if (!state.containsKey(key)) {
        var response = catalog.commit(catalog.head(branch), WriteContext.ANONYMOUS, newTable(key));
        state.put(key, response.contentWithAssignedId(key(key), table(0)));
      } else if (!state.containsKey(otherKey) && random.nextInt(3) == 0) {
        catalog.rename(branch, key, otherKey);
        state.put(otherKey, state.remove(key));
      } else if (random.nextInt(3) == 0) {
        catalog.commit(branch, delete(key));
        state.remove(key);
      } else {
        state.put(key, table(random.nextInt(3)).withId(state.get(key).getId()));
        catalog.commit(branch, put(key, state.get(key)));
      }
      assertThat(catalog.contents(branch)).isEqualTo(state);
      states.put(catalog.resolve(branch), state);

      var patched = new TreeMap<>(states.get(catalog.resolve("main")));
      catalog
          .repository
          .diff(catalog.resolve("main"), catalog.resolve(branch), KeyRange.ALL, any -> true)
          .forEachRemaining(
              diff -> {
                String name = diff.getKey().toString();
                assertThat(diff.getFrom()).isEqualTo(patched.get(name)).isNotEqualTo(diff.getTo());
                patched.compute(name, (any, old) -> diff.getTo());
              });
      assertThat(patched).isEqualTo(state);
    }
    catalog.assertStoresExactlyWhatIsReachable("main", "one", "two");
  }

  /** Merges a random branch into {@code target}, and does the same to {@code state}. */
  private static void merge(
      Random random,
      Catalog catalog,
      String target,
      List<String> keys,
      Map<Hash, Map<String, Content>> states,
      Map<String, Content> state) {
    String source = BRANCHES.get(random.nextInt(3));
    Map<String, Content> theirs = states.get(catalog.resolve(source));
    MergeBehavior mode = List.of(MergeBehavior.values()).get(random.nextInt(3));
    MergeResponse response =
        catalog.merge(source, target, new MergeOptions(mode, List.of(), false, true));
    Map<String, Content> base = states.get(Hash.parse(response.getCommonAncestor()));
    List<String> changed = keys.stream().filter(key -> differ(base, theirs, key)).toList();
    List<String> arriving =
        changed.stream()
            .filter(key -> theirs.containsKey(key) && !idAt(theirs, key).equals(idAt(state, key)))
            .map(key -> idAt(theirs, key))
            .toList();
    List<String> conflicts =
        changed.stream()
            .filter(key -> mode == MergeBehavior.NORMAL)
            .filter(
                key ->
                    (differ(base, state, key) && differ(theirs, state, key))
                        || (!theirs.containsKey(key)
                            && !state.containsKey(key)
                            && arriving.contains(idAt(base, key))))
            .toList();
    assertThat(response.getDetails())
        .filteredOn(detail -> detail.getConflict() != null)
        .extracting(detail -> detail.getKey().toString())
        .isEqualTo(conflicts);
    if (conflicts.isEmpty() && mode != MergeBehavior.DROP) {
      changed.forEach(key -> state.compute(key, (any, old) -> theirs.get(key)));
    }
  }

  private static String idAt(Map<String, Content> state, String key) {
    return state.containsKey(key) ? state.get(key).getId() : "";
  }

  private static boolean differ(Map<String, Content> one, Map<String, Content> other, String key) {
    return !Objects.equals(one.get(key), other.get(key));
  }
}
