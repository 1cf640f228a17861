package io.refcache.catalog;

import static io.refcache.catalog.Catalog.assertRefused;
import static io.refcache.catalog.Catalog.at;
import static io.refcache.catalog.Catalog.conflictsOf;
import static io.refcache.catalog.Catalog.delete;
import static io.refcache.catalog.Catalog.key;
import static io.refcache.catalog.Catalog.list;
import static io.refcache.catalog.Catalog.namespace;
import static io.refcache.catalog.Catalog.newTable;
import static io.refcache.catalog.Catalog.put;
import static io.refcache.catalog.writes.WriteContext.ANONYMOUS;
import static io.refcache.model.RefType.BRANCH;
import static io.refcache.model.RefType.TAG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.projectnessie.error.ErrorCode.BAD_REQUEST;
import static org.projectnessie.error.ErrorCode.REFERENCE_ALREADY_EXISTS;
import static org.projectnessie.error.ErrorCode.REFERENCE_NOT_FOUND;

import io.refcache.catalog.merge.MergeOptions;
import io.refcache.catalog.reads.KeyRange;
import io.refcache.model.Hash;
import io.refcache.model.Ref;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.projectnessie.model.CommitConsistency;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.DiffResponse.DiffEntry;
import org.projectnessie.model.Operation;
import org.projectnessie.model.ReferenceHistoryState;
import org.projectnessie.model.Tag;

class RefsAndReadsTest {
  private final Catalog catalog = new Catalog();
  private final Repository repository = catalog.repository;
  private final Hash first = catalog.commit("main", namespace("a"), newTable("a.t"));
  private final Hash second =
      catalog.commit("main", namespace("ab"), newTable("ab.t"), newTable("z"));

  @Test
  void createsAssignsAndDeletes() {
    assertThat(repository.create("v/1", TAG, at("main@" + second + "~1"), ANONYMOUS))
        .isEqualTo(Tag.of("v/1", first.toString()));
    assertRefused(REFERENCE_ALREADY_EXISTS, "v/1", () -> catalog.branch("v/1", first));
    assertRefused(BAD_REQUEST, "be a branch", () -> catalog.commit("v/1", newTable("x")));
    assertRefused(
        BAD_REQUEST,
        "does not match",
        () -> repository.delete(at("v/1", first), BRANCH, ANONYMOUS));

    repository.assign(at("v/1", first), TAG, at(null, second), ANONYMOUS);
    assertThat(conflictsOf(() -> repository.delete(at("v/1", first), null, ANONYMOUS)))
        .containsExactly("UNEXPECTED_HASH null");
    assertThat(
            conflictsOf(
                () -> repository.assign(at("v/1", first), null, at(null, first), ANONYMOUS)))
        .containsExactly("UNEXPECTED_HASH null");
    assertThat(repository.delete(at("v/1", second), null, ANONYMOUS))
        .isEqualTo(Tag.of("v/1", second.toString()));

    assertRefused(REFERENCE_NOT_FOUND, "'v/1' not found", () -> catalog.resolve("v/1"));
    assertRefused(
        BAD_REQUEST, "Default", () -> repository.delete(at("main", second), null, ANONYMOUS));
    assertRefused(
        REFERENCE_NOT_FOUND,
        "Commit 'cafebabe'",
        () -> catalog.branch("b", Hash.parse("cafebabe")));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "-", "1st", "a..b", "a/", "a.", "a b", "head", "DETACHED", "deadbeef"})
  void refusesBadNames(String name) {
    assertRefused(BAD_REQUEST, "Reference name", () -> catalog.branch(name, first));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "@",
        "@~1",
        "m@abc",
        "m@abcdef123",
        "m~0",
        "m~",
        "m*noon",
        "m~99999999999999999999"
      })
  void refusesBadRevisions(String text) {
    assertRefused(BAD_REQUEST, "must", () -> catalog.resolve(text));
  }

  @Test
  void aVeryLongNameIsRefusedQuickly() {
    assertRefused(BAD_REQUEST, "at most 500", () -> catalog.resolve("n".repeat(100_000)));
    catalog.branch("n".repeat(500), first);
  }

  @Test
  void stepsChain() {
    catalog.branch("side", first);
    Hash side = catalog.commit("side", newTable("s"));
    catalog.merge("side", "main", MergeOptions.NORMAL);

    assertThat(catalog.resolve("-^1")).isEqualTo(second);
    assertThat(catalog.resolve("main^2")).isEqualTo(side);
    assertThat(catalog.resolve("main@^2~1")).isEqualTo(first);
    assertThat(catalog.resolve("DETACHED@" + side + "~1")).isEqualTo(first);
    assertThat(catalog.resolve("side*2999-01-01T00:00:00Z")).isEqualTo(side);
    assertThat(List.of("main^3", "main~9~1", "main*1000"))
        .allMatch(past -> catalog.resolve(past).isEmpty());
  }

  @Test
  void rangesEndOnElementBoundaries() {
    assertThat(keysIn(new KeyRange(null, null, key("a"), List.of()))).containsExactly("a", "a.t");
    assertThat(keysIn(new KeyRange(key("a.t"), key("ab"), null, List.of())))
        .containsExactly("a.t", "ab");
    assertThat(keysIn(new KeyRange(null, null, key("ab"), List.of()).resumeAt(key("ab.t"))))
        .containsExactly("ab.t");
    List<ContentKey> named = List.of(key("z"), key("a"), key("absent"), key("ab"), key("z"));
    assertThat(keysIn(new KeyRange(key("ab"), null, null, named))).containsExactly("ab", "z");
    assertThat(repository.contents(second, List.of(ContentKey.of("a.t")))).isEmpty();
  }

  /** Listing and diff must agree. */
  private List<String> keysIn(KeyRange range) {
    var entries = list(repository.entries(second, range, entry -> true, false));
    assertThat(list(repository.diff(Hash.EMPTY, second, range, key -> true)))
        .extracting(DiffEntry::getKey)
        .isEqualTo(entries.stream().map(entry -> entry.getName()).toList());
    return entries.stream().map(entry -> entry.getName().toString()).toList();
  }

  @Test
  void historyHasTheOperationsOfSmallAndLargeCommits() {
    var many = IntStream.range(100, 400).mapToObj(i -> newTable("t" + i)).toArray(Operation[]::new);
    many[0] = delete("z");
    catalog.commit("main", many);
    Operation unchangedValue = catalog.update("main", "a.t", 0);
    Hash tip = catalog.commit("main", unchangedValue, Operation.Unchanged.of(key("a")));

    var log = list(repository.history(tip, second, true));

    assertThat(log).extracting(entry -> entry.getOperations().size()).containsExactly(1, 300, 3);
    assertThat(log.get(0).getOperations()).containsExactly(unchangedValue);
    assertThat(log.get(1).getOperations())
        .startsWith(put("t101", catalog.content("main", "t101")))
        .endsWith(delete("z"));
    assertThat(log.get(2).getCommitMeta().getParentCommitHashes())
        .containsExactly(first.toString());
    assertThat(list(repository.history(tip, null, false))).hasSize(4);
    catalog.assertStoresExactlyWhatIsReachable("main");
  }

  @Test
  void metadataComparesABranchWithTheDefaultBranch() {
    catalog.branch("side", first);
    catalog.commit("side", newTable("s1"));
    catalog.commit("side", newTable("s2"));

    var metadata = catalog.metadata("side", second);

    assertThat(metadata.getNumCommitsAhead()).isEqualTo(2);
    assertThat(metadata.getNumCommitsBehind()).isEqualTo(1);
    assertThat(metadata.getNumTotalCommits()).isEqualTo(3);
    assertThat(metadata.getCommonAncestorHash()).isEqualTo(first.toString());
    assertThat(catalog.metadata("main", second).getNumCommitsAhead()).isNull();
  }

  @Test
  void recentChangesBeginAtTheCreationAndShowDamage() {
    catalog.branch("b", Hash.EMPTY);
    repository.delete(at("b", Hash.EMPTY), null, ANONYMOUS);
    catalog.branch("b", second);
    Hash third = catalog.commit("b", newTable("x"));
    catalog.commit("b", newTable("y"));

    var changes = repository.recentChanges(ref("b"), 10);
    assertThat(changes.previous())
        .extracting(ReferenceHistoryState::commitHash)
        .containsExactly(third.toString(), second.toString());
    assertThat(changes.commitLogConsistency()).isEqualTo(CommitConsistency.COMMIT_CONSISTENT);

    catalog.objects.all().remove(first);
    assertThat(repository.recentChanges(ref("b"), 10).commitLogConsistency())
        .isEqualTo(CommitConsistency.COMMIT_INCONSISTENT);
  }

  private Ref ref(String name) {
    return catalog.refs.find(name).orElseThrow();
  }
}
