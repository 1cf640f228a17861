package io.refcache.catalog;

import static io.refcache.catalog.Catalog.at;
import static io.refcache.catalog.Catalog.delete;
import static io.refcache.catalog.Catalog.key;
import static io.refcache.catalog.Catalog.put;
import static io.refcache.catalog.Catalog.table;
import static io.refcache.catalog.writes.WriteContext.ANONYMOUS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.projectnessie.model.MergeBehavior.DROP;
import static org.projectnessie.model.MergeBehavior.FORCE;
import static org.projectnessie.model.MergeBehavior.NORMAL;

import com.google.common.collect.Sets;
import io.refcache.catalog.MergeModel.Commit;
import io.refcache.catalog.MergeModel.Outcome;
import io.refcache.catalog.merge.MergeOptions;
import io.refcache.model.Hash;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.projectnessie.model.Content;
import org.projectnessie.model.MergeBehavior;
import org.projectnessie.model.MergeKeyBehavior;
import org.projectnessie.model.MergeResponse;
import org.projectnessie.model.Namespace;

/** Random histories, made both in a repository and in {@link MergeModel}. */
class MergePropertyTest {
  private static final int HISTORIES = Integer.getInteger("histories", 200);
  private static final List<String> KEYS = List.of("n", "n.a", "n.b", "t", "u", "v", "w", "x");

  private final Set<String> cases = new TreeSet<>();

  @Test
  void mergesAndTransplantsAreThoseOfARecursiveThreeWayMerge() {
    for (int seed = 1; seed <= HISTORIES; seed++) {
      var history = new History(seed);
      try {
        history.run();
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError("Seed " + seed + ":\n" + String.join("\n", history.log), e);
      }
    }

    assertThat(cases)
        .contains(
            "4 bases",
            "3 levels",
            "a second name",
            "conflict with an ambiguous base",
            "bases that conflict over a rename",
            "drop into rename",
            "rename into drop",
            "rename into rename",
            "orphan",
            "commit without a change",
            "no commit for mere merges");
  }

  /** One commit, on both sides. */
  private record Tip(Hash hash, Commit commit) {}

  private final class History {
    final List<String> log = new ArrayList<>();
    final Catalog catalog = new Catalog();
    final MergeModel model = new MergeModel(cases);
    final Random random;

    /** The first-parent history of each branch, oldest first. */
    final Map<String, List<Tip>> branches = new TreeMap<>();

    History(int seed) {
      random = new Random(seed * 0x9E3779B97F4A7C15L);
    }

    void run() {
      branches.put("main", new ArrayList<>(List.of(new Tip(Hash.EMPTY, MergeModel.ROOT))));
      for (int i = random.nextInt(8); i > 0; i--) {
        edit("main");
      }
      for (int i = 1 + random.nextInt(5); i > 0; i--) {
        catalog.branch("b" + i, tip("main").hash());
        branches.put("b" + i, new ArrayList<>(branches.get("main")));
      }
      List<String> names = List.copyOf(branches.keySet());
      int editShare = 30 + random.nextInt(35);
      for (int step = 0; step < 80; step++) {
        String target = oneOf(names);
        List<Tip> source = branches.get(oneOf(names));
        // A merge of a commit that is no longer the tip is what makes histories cross.
        int newest = Math.max(0, source.size() - 1 - oneOf(List.of(0, 0, 0, 1, 1, 2)));
        int roll = random.nextInt(100);
        if (roll < editShare || newest == 0) {
          edit(target);
        } else if (roll < 90) {
          mergeAndResolve(target, source.get(newest));
        } else {
          int parent = Math.max(0, newest - 1 - random.nextInt(3));
          transplant(target, List.copyOf(source.subList(parent, newest + 1)));
        }
        assertThat(catalog.contents(target)).isEqualTo(tip(target).commit().keys());
      }
      catalog.assertStoresExactlyWhatIsReachable(names.toArray(String[]::new));
      mergeBackAndForth("main", "b1");
    }

    void edit(String branch) {
      var keys = new TreeMap<>(tip(branch).commit().keys());
      String key = oneOf(KEYS.stream().filter(one -> mayExist(one, keys)).toList());
      String other = oneOf(KEYS);
      Content old = keys.get(key);
      int version = random.nextInt(3);
      Content content =
          key.equals("n") ? Namespace.of(Map.of("v", "" + version), "n") : table(version);
      int roll = random.nextInt(3);
      if (old == null) {
        log.add(branch + ": create " + key);
        var response = catalog.commit(catalog.head(branch), ANONYMOUS, put(key, content));
        keys.put(key, response.contentWithAssignedId(key(key), content));
      } else if (roll == 0 && keys.keySet().stream().noneMatch(one -> one.startsWith(key + "."))) {
        log.add(branch + ": drop " + key);
        catalog.commit(branch, delete(key));
        keys.remove(key);
      } else if (roll == 1
          && !List.of(key, other).contains("n")
          && !keys.containsKey(other)
          && mayExist(other, keys)) {
        log.add(branch + ": rename " + key + " to " + other);
        catalog.rename(branch, key, other);
        keys.put(other, keys.remove(key));
      } else {
        log.add(branch + ": set " + key + " to " + version);
        keys.put(key, content.withId(old.getId()));
        catalog.commit(branch, put(key, keys.get(key)));
      }
      advance(branch, catalog.resolve(branch), model.commit(keys, tip(branch).commit()));
    }

    boolean mayExist(String key, Map<String, Content> keys) {
      return !key.startsWith("n.") || keys.containsKey("n");
    }

    /** As a user would: first without modes, mostly, and then with one for each conflict. */
    void mergeAndResolve(String target, Tip source) {
      MergeBehavior mode = random.nextInt(8) == 0 ? oneOf(List.of(DROP, FORCE)) : NORMAL;
      Outcome first = merge(target, source, mode, Map.of());
      if (!first.succeeds()) {
        var modes = new TreeMap<String, MergeBehavior>();
        for (String key : first.changed()) {
          if (first.conflicts().contains(key) || random.nextInt(4) == 0) {
            MergeBehavior chosen = oneOf(List.of(DROP, FORCE));
            MergeModel.renamedWith(
                    key,
                    first.changed(),
                    model.base(tip(target).commit(), source.commit()),
                    source.commit().keys())
                .forEach(each -> modes.put(each, chosen));
          }
        }
        merge(target, source, NORMAL, modes);
      }
    }

    Outcome merge(String target, Tip source, MergeBehavior mode, Map<String, MergeBehavior> modes) {
      log.add(target + ": merge " + nameOf(source) + " " + mode + " " + modes);
      Tip before = tip(target);
      Commit ours = before.commit();
      Commit theirs = source.commit();
      Outcome outcome =
          model.merge(
              model.base(ours, theirs),
              ours.keys(),
              theirs.keys(),
              key -> modes.getOrDefault(key, mode));

      MergeResponse response =
          catalog.repository.merge(
              catalog.head(target),
              at(null, source.hash()),
              null,
              options(mode, modes),
              Catalog.noTables(),
              ANONYMOUS);

      assertVerdict(response, outcome);
      boolean commits =
          outcome.succeeds()
              && !(outcome.changed().isEmpty() && model.bringsOnlyMerges(ours, theirs));
      if (commits) {
        advance(target, catalog.resolve(target), model.commit(outcome.keys(), ours, theirs));
        assertThat(catalog.contents(target)).isEqualTo(outcome.keys());
        assertThat(outcome.keys().values()).extracting(Content::getId).doesNotHaveDuplicates();
        assertThat(catalog.resolve(target + "^2")).isEqualTo(source.hash());
      }
      assertThat(response.wasApplied()).isEqualTo(commits);
      assertThat(catalog.resolve(target)).isEqualTo(tip(target).hash());
      if (outcome.succeeds()) {
        assertThat(response.getResultantTargetHash()).isEqualTo(tip(target).hash().toString());
        assertThat(response.getDetails())
            .extracting(detail -> detail.getKey().toString())
            .containsAll(outcome.changed())
            .isSubsetOf(
                Sets.union(
                    outcome.changed(),
                    Sets.difference(ours.keys().keySet(), outcome.keys().keySet())));
      }
      if (commits && outcome.keys().equals(ours.keys())) {
        cases.add("commit without a change");
      } else if (outcome.succeeds()
          && !commits
          && !model.bases(ours.ancestors(), theirs.ancestors()).contains(theirs)) {
        cases.add("no commit for mere merges");
      }
      return outcome;
    }

    /** The first of {@code run} is only the parent of the commits to transplant. */
    void transplant(String target, List<Tip> run) {
      MergeBehavior mode = random.nextInt(5) == 0 ? FORCE : NORMAL;
      List<Tip> picked = run.subList(1, run.size());
      log.add(target + ": transplant " + picked.stream().map(this::nameOf).toList() + " " + mode);
      var states = new ArrayList<Map<String, Content>>();
      Map<String, Content> keys = tip(target).commit().keys();
      Outcome outcome = null;
      for (int i = 1; i < run.size() && (outcome == null || outcome.succeeds()); i++) {
        var parent = run.get(i - 1).commit().keys();
        outcome = model.merge(parent, keys, run.get(i).commit().keys(), key -> mode);
        if (!outcome.keys().equals(keys)) {
          keys = outcome.keys();
          states.add(keys);
        }
      }

      var hashes = picked.stream().map(tip -> at(null, tip.hash())).toList();
      MergeResponse response =
          catalog.repository.transplant(
              catalog.head(target),
              hashes,
              null,
              options(mode, Map.of()),
              Catalog.noTables(),
              ANONYMOUS);

      assertVerdict(response, outcome);
      for (int i = 0; outcome.succeeds() && i < states.size(); i++) {
        int back = states.size() - 1 - i;
        Hash made = catalog.resolve(back == 0 ? target : target + "~" + back);
        assertThat(catalog.contents("@" + made)).isEqualTo(states.get(i));
        advance(target, made, model.commit(states.get(i), tip(target).commit()));
      }
      assertThat(catalog.resolve(target)).isEqualTo(tip(target).hash());
    }

    /** One after the other, or both from the tips that they saw before either began. */
    void mergeBackAndForth(String one, String other) {
      boolean atOnce = random.nextBoolean();
      var before = new HashMap<String, Tip>();
      for (int round = 0; round < 4; round++) {
        List.of(one, other).forEach(name -> before.put(name, tip(name)));
        merge(one, tip(other), FORCE, Map.of());
        merge(other, atOnce ? before.get(one) : tip(one), NORMAL, Map.of());
      }
      assertThat(Map.of(one, tip(one), other, tip(other))).as("at rest").isEqualTo(before);
    }

    void assertVerdict(MergeResponse response, Outcome outcome) {
      assertThat(response.wasSuccessful()).as("succeeds").isEqualTo(outcome.succeeds());
      if (outcome.orphaned() && outcome.conflicts().isEmpty()) {
        cases.add("orphan");
      }
      assertThat(response.getDetails())
          .filteredOn(detail -> detail.getConflict() != null)
          .extracting(detail -> detail.getKey().toString())
          .containsExactlyElementsOf(
              outcome.orphaned() && outcome.conflicts().isEmpty()
                  ? Set.of("n")
                  : outcome.conflicts());
    }

    MergeOptions options(MergeBehavior mode, Map<String, MergeBehavior> modes) {
      var keyModes = new ArrayList<MergeKeyBehavior>();
      modes.forEach((key, keyMode) -> keyModes.add(MergeKeyBehavior.of(key(key), keyMode)));
      return new MergeOptions(mode, keyModes, false, true, false);
    }

    Tip tip(String branch) {
      return branches.get(branch).get(branches.get(branch).size() - 1);
    }

    void advance(String branch, Hash hash, Commit commit) {
      branches.get(branch).add(new Tip(hash, commit));
      log.add("  = " + nameOf(tip(branch)));
    }

    String nameOf(Tip tip) {
      return "#" + tip.commit().ancestors().length();
    }

    <T> T oneOf(List<T> items) {
      return items.get(random.nextInt(items.size()));
    }
  }
}
