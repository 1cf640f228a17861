package io.refcache.tools.gc;

import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.catalog.reads.Revision;
import io.refcache.catalog.writes.WriteContext;
import io.refcache.iceberg.format.TableFormat;
import io.refcache.iceberg.tables.Engine;
import io.refcache.model.Hash;
import io.refcache.model.RefType;
import io.refcache.testing.ConcurrentTest;
import io.refcache.tools.Site;
import io.refcache.tools.cleanup.Cleanup;
import io.refcache.tools.gc.Collector.Reason;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.Operation;

/** What gc keeps though no commit needs it: dropped tables, and what was never Iceberg's. */
class DroppedTablesIT extends GcCases {
  private static final ContentKey T = ContentKey.of("t");

  @ConcurrentTest
  void aDropKeepsEveryFileUntilItIsAskedFor() {
    tableWithGarbage("t");
    house.drop("main", "t");
    assertKeptUntilAsked();
  }

  @ConcurrentTest
  void aRunWithoutTheFlagDoesNotRestartTheWait() {
    append(create("t", null));
    house.drop("main", "t");
    collect(atOnce(Flag.DROPPED));
    assertThat(collect(atOnce()).deleted().files()).isZero();
    collect(atOnce(Flag.DROPPED));
    assertThat(files()).isEmpty();
  }

  @ConcurrentTest
  void aTableThatWentWithItsBranchOrByAResetWasNotPurged() {
    house.site.branch("dev", Hash.EMPTY);
    append(house.create("dev", "t", Engine.SCHEMA, null, Map.of()));
    house.site.delete("dev");
    append(create("u", null));
    house.site.assign("main", Hash.EMPTY);
    cleanUp();
    assertKeptUntilAsked();
  }

  @ConcurrentTest
  void aPurgeThatWasUndoneDoesNotCount() {
    append(create("t", null));
    Hash alive = house.site.tip("main");
    purge("main", "t");
    house.site.assign("main", alive);
    sweep(atOnce());
    assertThat(rowsOf("main", "t")).isEqualTo(1);

    commit("main", Operation.Delete.of(T));
    assertKeptUntilAsked();
  }

  @ConcurrentTest
  void aDropThatWasUndoneAndARenameDoNotOutweighAPurge() {
    append(create("t", null));
    Hash alive = house.site.tip("main");
    house.drop("main", "t");
    house.site.assign("main", alive);
    house.lake.tables().rename(house.write("main"), TableFormat.INSTANCE, T, ContentKey.of("u"));
    assertThat(sweep(atOnce()).leftAlone()).isEmpty();

    purge("main", "u");
    assertThat(sweep(atOnce()).leftAlone()).isEmpty();
    assertThat(files()).isEmpty();
  }

  @ConcurrentTest
  void aPurgeOnOneBranchFreesNeitherWhatAnotherHoldsNorWhatAnotherDropped() {
    append(create("t", null));
    house.site.branch("dev", house.site.tip("main"));
    purge("dev", "t");
    sweep(atOnce());
    assertThat(rowsOf("main", "t")).isEqualTo(1);

    append(house.load("main", "t"));
    Hash last = house.site.tip("main");
    house.drop("main", "t");
    assertThat(sweep(atOnce()).leftAlone()).hasSize(1);
    assertThat(new Engine(house.at(last, "t")).rows()).hasSize(2);
  }

  @ConcurrentTest
  void aMergeBringsInThePurgeOrTheDrop() {
    append(create("t", null));
    String purged = create("u", null).location();
    house.site.branch("dev", house.site.tip("main"));
    house.drop("dev", "t");
    purge("dev", "u");
    assertThat(house.merge("dev", "main", house.merger()).wasApplied()).isTrue();
    house.site.delete("dev");

    sweep(atOnce());
    assertThat(files()).noneMatch(file -> file.startsWith(purged));
    assertKeptUntilAsked();
  }

  @ConcurrentTest
  void aPurgeOnADeletedBranchOutlastsTheCleanup() {
    house.site.branch("dev", Hash.EMPTY);
    append(house.create("dev", "t", Engine.SCHEMA, null, Map.of()));
    purge("dev", "t");
    house.site.delete("dev");
    collect(atOnce());
    cleanUp();
    collect(atOnce());
    assertThat(files()).isEmpty();
  }

  @ConcurrentTest
  void theStateThatWasDroppedOrReplacedStaysThoughATagHoldsAnEarlierOne() {
    Path orphan = touch(path(create("t", null).location()), "data/orphan");
    house.site.create("early", RefType.TAG, house.site.tip("main"));
    append(house.load("main", "t"));
    Hash last = house.site.tip("main");
    create("u", null);
    Content other =
        house.site.repository.content(house.site.tip("main"), ContentKey.of("u")).content();
    commit("main", Operation.Delete.of(T), Operation.Put.of(T, other.withId(null)));

    assertThat(sweep(atOnce()).leftAlone())
        .singleElement()
        .satisfies(kept -> assertThat(kept.dropped().files()).isEqualTo(4));
    assertThat(new Engine(house.at(last, "t")).rows()).hasSize(1);
    assertThat(orphan).doesNotExist();

    assertThat(sweep(atOnce(Flag.DROPPED)).deleted().files()).isEqualTo(4);
    assertThat(sweep(atOnce()).leftAlone()).isEmpty();
  }

  @ConcurrentTest
  void aDamagedTableThatWasDroppedKeepsItsFilesAndStopsNothing() throws IOException {
    Table table = create("t", null);
    house.site.create("early", RefType.TAG, house.site.tip("main"));
    append(table);
    house.drop("main", "t");
    Files.writeString(path(table.currentSnapshot().manifestListLocation()), "damaged");
    Set<String> before = files();

    assertThat(sweep(atOnce()).leftAlone()).hasSize(1);
    assertThat(files()).isEqualTo(before);
  }

  @ConcurrentTest
  void hiddenPathsStayUnlessTheTablesLayoutMakesThem() {
    String location = house.root + "/_db/t";
    Table table =
        house.create(
            "main", "t", Engine.SCHEMA, location, Map.of("write.data.path", location + "/_rows"));
    table.updateSpec().addField("_part", Expressions.ref("part")).commit();
    Path folder = path(location);
    List<Path> foreign =
        Stream.of("_checkpoints/offsets/0", "data/.keep", "_SUCCESS", "_rows/_other=1/a")
            .map(name -> touch(folder, name))
            .toList();
    List<Path> orphans =
        Stream.of("data/a", "_rows/a", "_rows/_part=1/a").map(name -> touch(folder, name)).toList();

    purge("main", "t");
    sweep(atOnce(Flag.DROPPED, Flag.REGISTERED, Flag.ALONE));

    assertThat(foreign).allMatch(Files::exists);
    assertThat(orphans).noneMatch(Files::exists);
  }

  @ConcurrentTest
  void unneededManifestsAreReadOnlyToJudgeHiddenFiles() {
    Table table = create("t", null);
    append(table);
    purge("main", "t");
    collect(atOnce());
    Set<String> steps = new HashSet<>();

    Collector.run(house.lake, atOnce(Flag.DRY_RUN), (count, what) -> steps.add(what));
    assertThat(steps).contains("files listed").doesNotContain("other files found");

    touch(path(table.location()), "_SUCCESS");
    Collector.run(house.lake, atOnce(Flag.DRY_RUN), (count, what) -> steps.add(what));
    assertThat(steps).contains("other files found");
  }

  @ConcurrentTest
  void anAbandonedCreationKeepsAChosenFolderAndLosesARandomOne() {
    Path chosen = touch(stage("a", house.root + "/reports"), "q3.csv");
    Path random = touch(stage("b", null), "data/part.avro");

    assertThat(sweep(atOnce(Flag.DROPPED, Flag.REGISTERED, Flag.ALONE)).leftAlone())
        .extracting(Collector.LeftAlone::reason)
        .containsExactly(Reason.NO_TABLE);
    assertThat(chosen).exists();
    assertThat(random).doesNotExist();
  }

  private void assertKeptUntilAsked() {
    Set<String> before = files();
    List<Collector.LeftAlone> kept = sweep(atOnce()).leftAlone();
    assertThat(files()).isNotEmpty().isEqualTo(before);
    assertThat(kept).allMatch(directory -> directory.reason() == Reason.DROPPED);
    assertThat(kept.stream().mapToLong(directory -> directory.dropped().files()).sum())
        .isEqualTo(before.size());

    sweep(atOnce(Flag.DROPPED));
    assertThat(files()).isEmpty();
    assertThat(collect(atOnce()).leftAlone()).isEmpty();
  }

  private void cleanUp() {
    assertThat(Cleanup.run(house.site.tool, Duration.ZERO, Duration.ZERO, Site.QUIET).commits())
        .isPositive();
  }

  private void commit(String branch, Operation... operations) {
    house.site.repository.commit(
        new Revision(branch, house.site.tip(branch), List.of()),
        CommitMeta.fromMessage("through Nessie's API"),
        List.of(operations),
        WriteContext.ANONYMOUS);
  }
}
