package io.refcache.catalog;

import static io.refcache.catalog.Catalog.assertRefused;
import static io.refcache.catalog.Catalog.at;
import static io.refcache.catalog.Catalog.conflictsOf;
import static io.refcache.catalog.Catalog.delete;
import static io.refcache.catalog.Catalog.key;
import static io.refcache.catalog.Catalog.namespace;
import static io.refcache.catalog.Catalog.newTable;
import static io.refcache.catalog.Catalog.table;
import static io.refcache.catalog.merge.MergeOptions.NORMAL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.projectnessie.error.ErrorCode.BAD_REQUEST;

import io.refcache.catalog.merge.MergeOptions;
import io.refcache.catalog.reads.Revision;
import io.refcache.catalog.writes.KeyChange;
import io.refcache.catalog.writes.WriteContext;
import io.refcache.model.Hash;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.projectnessie.model.Content;
import org.projectnessie.model.IcebergView;
import org.projectnessie.model.MergeBehavior;
import org.projectnessie.model.MergeKeyBehavior;
import org.projectnessie.model.MergeResponse;

class MergeTest {
  private final Catalog catalog = new Catalog();
  private final Hash base = catalog.commit("main", namespace("a"), newTable("t"));

  @BeforeEach
  void branch() {
    catalog.branch("side", base);
  }

  @Test
  void squashesIntoOneCommitAndThenHasNothingToDo() {
    catalog.commit("side", newTable("x"));
    Hash source = catalog.commit("side", newTable("y"));

    MergeResponse merged = catalog.merge("side", "main", NORMAL);
    MergeResponse again = catalog.merge("side", "main", NORMAL);

    assertThat(merged.getCommonAncestor()).isEqualTo(base.toString());
    assertThat(List.of(catalog.resolve("main^1"), catalog.resolve("main^2")))
        .containsExactly(base, source);
    assertThat(again.wasSuccessful()).isTrue();
    assertThat(again.wasApplied()).isFalse();
    assertThat(again.getResultantTargetHash()).isEqualTo(merged.getResultantTargetHash());
  }

  @Test
  void dryRunsAndConflictsStoreNothing() {
    catalog.commit("side", catalog.update("side", "t", 1), newTable("x"));
    var dryRun = new MergeOptions(MergeBehavior.NORMAL, List.of(), true, true, false);
    MergeResponse clean = catalog.merge("side", "main", dryRun);
    Hash tip = catalog.commit("main", catalog.update("main", "t", 2));
    MergeResponse conflicting = catalog.merge("side", "main", dryRun);

    assertThat(List.of(clean.wasSuccessful(), conflicting.wasSuccessful()))
        .containsExactly(true, false);
    assertThat(clean.getResultantTargetHash()).isNull();
    assertThat(conflicting.getDetails())
        .extracting(detail -> detail.getKey() + " " + (detail.getConflict() != null))
        .containsExactly("t true", "x false");
    assertThat(catalog.resolve("main")).isEqualTo(tip);
    catalog.assertStoresExactlyWhatIsReachable("main", "side");
  }

  @Test
  void aConflictIsResolvedOnlyAgainstTheExpectedContent() {
    Content stale = catalog.content("main", "t");
    catalog.commit("side", catalog.update("side", "t", 1));
    catalog.commit("main", catalog.update("main", "t", 2));
    Content resolved = table(3).withId(stale.getId());

    assertThat(conflictsOf(() -> mergeWith("t", stale, resolved)))
        .containsExactly("VALUE_DIFFERS t");
    assertRefused(BAD_REQUEST, "expectedTargetContent", () -> mergeWith("t", null, resolved));
    mergeWith("t", catalog.content("main", "t"), resolved);

    assertThat(catalog.content("main", "t")).isEqualTo(resolved);
    mergeWith("t", stale, resolved);
    assertThat(catalog.content("main", "t")).as("after a retry").isEqualTo(resolved);
    catalog.commit("side", newTable("x"));
    assertRefused(BAD_REQUEST, "does not change it", () -> mergeWith("other", null, null));
    catalog.assertStoresExactlyWhatIsReachable("main", "side");
  }

  @Test
  void aResolutionOfAnotherTypeIsCheckedAsADeletionAndACreation() {
    catalog.commit("side", catalog.update("side", "t", 1));
    var options = expecting("t", catalog.content("main", "t"), IcebergView.of("view.json", 1, 1));
    var changes = new ArrayList<KeyChange>();

    catalog.repository.merge(
        catalog.head("main"),
        catalog.head("side"),
        null,
        options,
        Catalog.noTables(),
        new WriteContext("", null, changes::addAll));

    assertThat(changes.stream().map(change -> change.kind() + " " + change.type().name()))
        .containsExactly("DELETE ICEBERG_TABLE", "CREATE ICEBERG_VIEW");
  }

  private void mergeWith(String key, Content expected, Content resolved) {
    catalog.merge("side", "main", expecting(key, expected, resolved));
  }

  private static MergeOptions expecting(String key, Content expected, Content resolved) {
    return withMode(MergeKeyBehavior.of(key(key), MergeBehavior.NORMAL, expected, resolved));
  }

  private static MergeOptions withMode(MergeKeyBehavior mode) {
    return new MergeOptions(MergeBehavior.NORMAL, List.of(mode), false, false, false);
  }

  @Test
  void aRenameConflictsWithAnotherRenameAndWithADrop() {
    Hash renamed = catalog.rename("side", "t", "x");
    catalog.branch("dropped", base);
    catalog.commit("dropped", delete("t"));
    catalog.branch("alike", base);
    catalog.rename("alike", "t", "x");
    catalog.rename("main", "t", "y");

    assertThat(conflictsOf(() -> catalog.merge("side", "main", NORMAL)))
        .containsExactly("KEY_DOES_NOT_EXIST t");
    assertThat(conflictsOf(() -> transplant(renamed))).containsExactly("KEY_DOES_NOT_EXIST t");
    assertThat(conflictsOf(() -> catalog.merge("side", "dropped", NORMAL)))
        .containsExactly("KEY_DOES_NOT_EXIST t");
    assertThat(catalog.merge("side", "alike", NORMAL).wasSuccessful()).isTrue();

    catalog.merge("side", "main", withMode(MergeKeyBehavior.of(key("x"), MergeBehavior.DROP)));
    assertThat(catalog.contents("main")).containsOnlyKeys("a", "y");
  }

  @Test
  void aDropConflictsWithARenameButNotWithAnotherDrop() {
    Hash dropped = catalog.commit("side", delete("t"));
    catalog.branch("alike", base);
    catalog.commit("alike", delete("t"), newTable("u"));
    catalog.rename("main", "t", "u");

    assertThat(conflictsOf(() -> catalog.merge("side", "main", NORMAL)))
        .containsExactly("KEY_DOES_NOT_EXIST t");
    assertThat(conflictsOf(() -> transplant(dropped))).containsExactly("KEY_DOES_NOT_EXIST t");
    assertThat(catalog.merge("side", "alike", NORMAL).wasSuccessful()).isTrue();

    catalog.merge("side", "main", withMode(MergeKeyBehavior.of(key("t"), MergeBehavior.DROP)));
    assertThat(catalog.contents("main")).containsOnlyKeys("a", "u");
  }

  @Test
  void aRenameConflictsWithADropThoughBothSidesReusedTheKeyAlike() {
    Hash start = catalog.commit("main", newTable("u"));
    catalog.branch("dropped", start);
    catalog.commit("dropped", delete("t"));
    catalog.rename("dropped", "u", "t");
    catalog.rename("main", "t", "old");
    catalog.rename("main", "u", "t");

    assertThat(conflictsOf(() -> catalog.merge("main", "dropped", NORMAL)))
        .containsExactly("CONTENT_ID_DIFFERS t");
    assertThat(conflictsOf(() -> catalog.merge("dropped", "main", NORMAL)))
        .containsExactly("CONTENT_ID_DIFFERS t");
  }

  @Test
  void aMergeThatChangesNothingIsRememberedOnce() {
    Hash source = catalog.commit("side", newTable("x"));
    transplant(source);
    Hash before = catalog.resolve("main");
    var dryRun = new MergeOptions(MergeBehavior.NORMAL, List.of(), true, false, false);
    assertThat(catalog.merge("side", "main", dryRun).wasApplied()).isFalse();

    MergeResponse merged = catalog.merge("side", "main", NORMAL);

    assertThat(merged.wasApplied()).isTrue();
    assertThat(merged.getResultantTargetHash()).isEqualTo(catalog.resolve("main").toString());
    assertThat(List.of(catalog.resolve("main^1"), catalog.resolve("main^2")))
        .containsExactly(before, source);
    assertThat(
            catalog.repository.history(catalog.resolve("main"), null, true).next().getOperations())
        .isNullOrEmpty();
    catalog.commit("main", delete("x"));
    assertThat(catalog.merge("side", "main", NORMAL).wasApplied()).isFalse();
    assertThat(catalog.contents("main")).containsOnlyKeys("a", "t");
    catalog.assertStoresExactlyWhatIsReachable("main", "side");
  }

  @Test
  void aKeyThatAMergeLeftOutStaysOutAndTheRetrySucceeds() {
    catalog.commit("side", newTable("x"));
    MergeOptions withoutX = withMode(MergeKeyBehavior.of(key("x"), MergeBehavior.DROP));
    catalog.merge("side", "main", withoutX);

    assertThat(catalog.merge("side", "main", withoutX).wasApplied()).isFalse();
    catalog.commit("side", newTable("y"));
    catalog.merge("side", "main", NORMAL);
    assertThat(catalog.contents("main")).containsOnlyKeys("a", "t", "y");
  }

  @Test
  void aChangeThatTheSourceUndidDoesNotArriveByAnotherWay() {
    catalog.branch("early", catalog.commit("side", newTable("x")));
    catalog.commit("side", delete("x"));

    catalog.merge("side", "main", NORMAL);
    catalog.merge("early", "main", NORMAL);

    assertThat(catalog.contents("main")).containsOnlyKeys("a", "t");
  }

  @Test
  void mergingAMergeBackMakesNoCommit() {
    Hash tip = catalog.commit("side", newTable("x"));
    catalog.merge("side", "main", NORMAL);

    assertThat(catalog.merge("main", "side", NORMAL).wasApplied()).isFalse();
    assertThat(catalog.resolve("side")).isEqualTo(tip);
  }

  @Test
  void aTransplantChecksTheExpectedContentOnceAndIgnoresUnusedModes() {
    Content stale = catalog.content("main", "t");
    Hash one = catalog.commit("side", catalog.update("side", "t", 1));
    Hash two = catalog.commit("side", catalog.update("side", "t", 2));
    catalog.commit("main", catalog.update("main", "t", 3));

    assertThat(conflictsOf(() -> transplant(expecting("t", stale, null), one, two)))
        .containsExactly("VALUE_DIFFERS t");
    transplant(expecting("t", catalog.content("main", "t"), null), one, two);
    assertThat(catalog.content("main", "t")).isEqualTo(catalog.content("side", "t"));

    Content resolved = table(4).withId(stale.getId());
    transplant(expecting("t", catalog.content("main", "t"), resolved), one, two);
    transplant(expecting("t", stale, null), catalog.commit("side", newTable("x")));
    assertThat(catalog.contents("main")).containsEntry("t", resolved).containsKey("x");
  }

  @Test
  void bothSidesMayAddOneNamespace() {
    catalog.commit("side", namespace("n"), newTable("n.x"));
    catalog.commit("main", namespace("n"), newTable("n.y"));
    Content kept = catalog.content("main", "n");

    catalog.merge("side", "main", NORMAL);

    assertThat(catalog.contents("main")).containsEntry("n", kept).containsKeys("n.x", "n.y");
  }

  @Test
  void leavesNoKeyWithoutItsNamespace() {
    catalog.commit("side", newTable("a.x"));
    catalog.commit("main", delete("a"));

    assertThat(conflictsOf(() -> catalog.merge("side", "main", NORMAL)))
        .containsExactly("NAMESPACE_ABSENT a");
    assertThat(conflictsOf(() -> catalog.merge("main", "side", NORMAL)))
        .containsExactly("NAMESPACE_NOT_EMPTY a");
  }

  @Test
  void unrelatedHistoriesMergeFromTheEmptyHash() {
    catalog.branch("fresh", Hash.EMPTY);
    catalog.commit("fresh", newTable("x"));

    assertThat(catalog.merge("fresh", "main", NORMAL).getCommonAncestor())
        .isEqualTo(Hash.EMPTY.toString());
    assertThat(catalog.contents("main")).containsOnlyKeys("a", "t", "x");
  }

  @Test
  void transplantsEachCommitAndMovesTheBranchOnce() {
    Hash one = catalog.commit("side", newTable("x"));
    Hash empty = catalog.commit("side", catalog.update("side", "x", 0));
    Hash three = catalog.commit("side", catalog.update("side", "x", 1));
    assertRefused(BAD_REQUEST, "contiguous", () -> transplant(one, three));
    assertThat(conflictsOf(() -> transplant(three))).containsExactly("KEY_DOES_NOT_EXIST x");
    catalog.refs.takeCalls();

    transplant(one, empty, three);

    assertThat(catalog.refs.takeCalls()).containsOnlyOnce("apply");
    assertThat(catalog.resolve("main~2")).isEqualTo(base);
    assertThat(catalog.contents("main")).isEqualTo(catalog.contents("side"));
    assertThat(messageOfMain()).isEqualTo("m");
    transplant(catalog.commit("side", newTable("y")));
    assertThat(messageOfMain()).isEqualTo("picked");
  }

  @Test
  void aTransplantThatFailsHalfWayStoresNothing() {
    Hash one = catalog.commit("side", newTable("x"));
    Hash two = catalog.commit("side", newTable("y"));
    catalog.commit("main", newTable("y"));

    assertThat(conflictsOf(() -> transplant(one, two))).containsExactly("KEY_EXISTS y");
    catalog.commit("main", newTable("z"));
    catalog.assertStoresExactlyWhatIsReachable("main", "side");
  }

  private void transplant(Hash... commits) {
    transplant(NORMAL, commits);
  }

  private void transplant(MergeOptions options, Hash... commits) {
    List<Revision> revisions = Stream.of(commits).map(hash -> at("side", hash)).toList();
    catalog.repository.transplant(
        catalog.head("main"),
        revisions,
        "picked",
        options,
        Catalog.noTables(),
        WriteContext.ANONYMOUS);
  }

  private String messageOfMain() {
    var newest = catalog.repository.history(catalog.resolve("main"), null, false).next();
    return newest.getCommitMeta().getMessage();
  }
}
