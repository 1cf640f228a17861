package io.refcache.catalog;

import static io.refcache.catalog.Catalog.delete;
import static io.refcache.catalog.Catalog.key;
import static io.refcache.catalog.Catalog.newTable;
import static io.refcache.catalog.Catalog.put;
import static io.refcache.catalog.Catalog.table;
import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.catalog.merge.MergeBase;
import io.refcache.catalog.reads.CommitGraph;
import io.refcache.catalog.reads.KeyRange;
import io.refcache.catalog.writes.WriteContext;
import io.refcache.model.Hash;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.Content;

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
      List<Hash> bases =
          common.stream()
              .filter(
                  i -> common.stream().noneMatch(j -> j != i && commits.get(j).reaches().get(i)))
              .mapToObj(position -> commits.get(position).id())
              .toList();
      assertThat(MergeBase.find(graph, one.id(), other.id()).commits())
          .containsExactlyInAnyOrderElementsOf(bases.isEmpty() ? List.of(Hash.EMPTY) : bases);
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

  @Property(tries = 10, seed = "20240613", shrinking = ShrinkingMode.OFF)
  void diffsAreThoseOfPlainMaps(@ForAll long seed) {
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
      if (!state.containsKey(key)) {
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
}
