package io.refcache.tools.gc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.common.primitives.Bytes;
import io.refcache.catalog.reads.Revision;
import io.refcache.catalog.writes.WriteContext;
import io.refcache.iceberg.tables.Engine;
import io.refcache.iceberg.tables.Successions;
import io.refcache.model.Hash;
import io.refcache.model.Ref;
import io.refcache.testing.ConcurrentTest;
import io.refcache.testing.Reaper;
import io.refcache.tools.Site;
import io.refcache.tools.files.FileCheck;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.GenericStatisticsFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Expressions;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.IcebergView;
import org.projectnessie.model.Operation;

/** gc reads what has changed, takes the tables that it is told, and passes a damaged one. */
class BusyTablesIT extends GcCases {
  private static final Collector.Options KEEP_ALL = options(MONTH, Duration.ZERO, Duration.ZERO);

  @ConcurrentTest
  void everyKeptCommitKeepsItsFilesThoughFewMetadataFilesAreRead() throws IOException {
    Table table = create("t", null);
    var random = new Random(7);
    List<Ref> states = new ArrayList<>();
    for (int step = 0; step < 120; step++) {
      List<Snapshot> snapshots = Lists.newArrayList(table.snapshots());
      switch (step < 20 ? -1 : random.nextInt(12)) {
        case 0 ->
            new Engine(table)
                .appending(List.of(new Engine(table).row(1000 + step, 1)))
                .stageOnly()
                .commit();
        case 1 -> {
          Path file = touch(path(table.location()), "metadata/" + step + ".stats");
          table
              .updateStatistics()
              .setStatistics(
                  new GenericStatisticsFile(
                      table.currentSnapshot().snapshotId(), "file://" + file, 1, 1, List.of()))
              .commit();
        }
        case 2, 3 -> {
          // Also the newest but one, which few files have named.
          Snapshot gone = snapshots.get(random.nextBoolean() ? 0 : snapshots.size() - 2);
          if (gone.snapshotId() != table.currentSnapshot().snapshotId()) {
            house
                .lake
                .tables()
                .rewrite(
                    house.write("main"),
                    ContentKey.of("t"),
                    "Expire",
                    now -> TableMetadata.buildFrom(now).removeSnapshots(List.of(gone)).build());
            table.refresh();
          }
        }
        case 4 -> table.newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit();
        default -> append(table);
      }
      states.add(house.site.server.refs().find("main").orElseThrow());
    }
    Path orphan = touch(path(table.location()), "data/orphan.avro");
    anHourPasses();

    sweep(KEEP_ALL);

    assertThat(orphan).doesNotExist();
    assertThat(FileCheck.run(house.lake, states, false, Site.QUIET).lacking()).isEmpty();
    // A file that is not read cannot be found damaged.
    int unread = 0;
    for (Ref state : states.subList(100, 120)) {
      Path file = path(house.metadata(state.tip(), "t").metadataFileLocation());
      byte[] whole = Files.readAllBytes(file);
      Files.writeString(file, "damaged");
      unread +=
          collect(options(MONTH, Duration.ZERO, Duration.ZERO, Flag.DRY_RUN)).countUnreadable() == 0
              ? 1
              : 0;
      Files.write(file, whole);
    }
    assertThat(unread).isBetween(12, 19);
  }

  @ConcurrentTest
  void aNoteThatWasWrittenForAnotherFileSparesNoRead() {
    Table table = create("t", null);
    IntStream.range(0, 17).forEach(unused -> append(table));
    String note =
        house
            .site
            .repository
            .history(house.site.tip("main"), null, false)
            .next()
            .getCommitMeta()
            .getProperties()
            .get(Successions.PROPERTY);
    append(create("victim", null));
    Content victim =
        house.site.repository.content(house.site.tip("main"), ContentKey.of("victim")).content();
    house.site.branch("scratch", Hash.EMPTY);
    house.site.repository.commit(
        new Revision("scratch", Hash.EMPTY, List.of()),
        CommitMeta.builder().message("forged").putProperties(Successions.PROPERTY, note).build(),
        List.of(Operation.Put.of(ContentKey.of("copy"), victim.withId(null))),
        WriteContext.ANONYMOUS);
    anHourPasses();

    sweep(KEEP_ALL);

    assertThat(rowsOf("main", "victim")).isOne();
    Successions.Secret secret =
        new Successions(house.lake.stores().values()).secret().orElseThrow();
    assertThat(secret.read(note, fileOf("main", "t"))).isPresent();
    assertThat(secret.read(note, fileOf("main", "victim"))).isEmpty();
  }

  @ConcurrentTest
  void aDamagedTableKeepsItsFilesAndOthersAreCollectedUnlessItMayUseTheirs() throws IOException {
    tableWithGarbage("whole");
    tableWithGarbage("damaged");
    Table damaged = house.load("main", "damaged");
    Path manifest = path(damaged.currentSnapshot().allManifests(house.io).get(0).path());
    Files.writeString(manifest, "damaged");
    anHourPasses();
    Set<String> before = files();

    damaged.updateProperties().set(TableProperties.DEFAULT_NAME_MAPPING, "[]").commit();
    assertThatThrownBy(() -> sweep(atOnce()))
        .hasMessageContainingAll(manifest.toString(), "may use the files of others");
    assertThat(files()).containsAll(before);

    damaged.updateProperties().remove(TableProperties.DEFAULT_NAME_MAPPING).commit();
    Collector.Report report = sweep(atOnce());
    assertThat(report.leftAlone())
        .singleElement()
        .satisfies(left -> assertThat(left.explanation()).contains(manifest.toString()));
    assertThat(Sets.difference(before, files()))
        .isNotEmpty()
        .allMatch(file -> file.contains("/whole_"));
    assertThat(rowsOf("main", "whole")).isEqualTo(2);
  }

  @ConcurrentTest
  void aDamagedTableWithMoreFilesThanItsDirectoryHoldsStopsTheRun() throws IOException {
    Table lender = create("lender", null);
    append(lender);
    Table borrower = create("borrower", null);
    DataFile lent = Iterables.getOnlyElement(lender.newScan().planFiles()).file();
    borrower.newAppend().appendFile(lent).commit();
    purge("main", "lender");
    Files.delete(path(borrower.currentSnapshot().allManifests(house.io).get(0).path()));

    assertThatThrownBy(() -> sweep(atOnce())).hasMessageContaining("may use the files of others");
    assertThat(path(lent.location())).exists();
  }

  @ConcurrentTest
  void aManifestListThatLostAllButItsHeaderCountsAsUnreadable() throws IOException {
    Table table = create("t", null);
    append(table);
    Path list = path(table.currentSnapshot().manifestListLocation());
    byte[] whole = Files.readAllBytes(list);
    Files.write(
        list,
        Arrays.copyOf(
            whole,
            Bytes.indexOf(whole, Arrays.copyOfRange(whole, whole.length - 16, whole.length)) + 16));
    anHourPasses();

    assertThat(sweep(atOnce()).countUnreadable()).isOne();
    assertThat(
            FileCheck.run(house.lake, house.site.server.refs().all(), false, Site.QUIET).lacking())
        .hasSize(1);
    Files.write(list, whole);
    assertThat(rowsOf("main", "t")).isOne();
  }

  @ConcurrentTest
  void theCheckTakesNamesLiterallyFollowsLinksAndReadsViews() throws IOException {
    Table table = create("t", null);
    append(table);
    Path data = path(table.location()).resolve("data");
    Path escaped = touch(data, "k=a%3Ab/f.avro");
    table
        .newAppend()
        .appendFile(
            DataFiles.builder(table.spec())
                .withPath(escaped.toString())
                .withRecordCount(1)
                .withFileSizeInBytes(1)
                .build())
        .commit();
    Files.createSymbolicLink(
        data, Files.move(data, Reaper.temporaryFolder("elsewhere").resolve("data")));
    Supplier<List<FileCheck.Lacking>> check =
        () ->
            FileCheck.run(house.lake, house.site.server.refs().all(), false, Site.QUIET).lacking();
    assertThat(check.get()).isEmpty();

    Files.move(escaped.getParent(), data.resolve("k=a:b"));
    String view = "file://" + touch(path(house.root), "v/metadata/v1.metadata.json");
    house.site.repository.commit(
        new Revision("main", house.site.tip("main"), List.of()),
        CommitMeta.fromMessage("view"),
        List.of(Operation.Put.of(ContentKey.of("v"), IcebergView.of(view, 1, 0))),
        WriteContext.ANONYMOUS);
    assertThat(check.get()).extracting(FileCheck.Lacking::table).containsExactly("t", "v");
  }

  @ConcurrentTest
  void aLimitedRunTakesFilesOnlyFromTheNamedTable() {
    tableWithGarbage("one");
    tableWithGarbage("other");
    Set<String> before = files();
    Function<String, Collector.Options> only =
        name ->
            new Collector.Options(
                Duration.ZERO,
                Duration.ZERO,
                Duration.ZERO,
                true,
                false,
                false,
                false,
                false,
                ContentKey.of(name));

    assertThatThrownBy(() -> collect(only.apply("none"))).hasMessageContaining("No table");
    assertThat(house.site.database.query("select 1 from expired_commits")).isEmpty();
    assertThat(sweep(only.apply("one")).leftAlone()).isEmpty();

    assertThat(Sets.difference(before, files()))
        .isNotEmpty()
        .allMatch(file -> file.contains("/one_"));
  }

  @ConcurrentTest
  void branchesThatShareATableGetNoCopyOfIt() {
    Table table = create("t", null);
    append(table);
    append(table);
    house.site.branch("idle", house.site.tip("main"));
    house.site.branch("busy", house.site.tip("main"));
    append(house.load("busy", "t"));

    var report =
        SnapshotExpiry.onAllBranches(
            house.lake, new SnapshotExpiry.Options(null, 1, null, false), Site.QUIET);

    assertThat(report.tables())
        .extracting(SnapshotExpiry.TableReport::branch)
        .containsExactly("main", "busy");
  }

  @ConcurrentTest
  void anAbandonedStagingIsForgottenOnceItHasNoFiles() {
    append(create("landed", null));
    stage("empty", null);
    touch(stage("written", null), "data/a.avro");
    stage("recent", null);
    house.site.database.execute(
        "update table_directories set reservation = '\\x01', claimed_at = now() - interval '9 days' where name <> 'recent'");
    String names = "select name from table_directories order by 1";

    house.lake.directories().forgetAbandoned();
    assertThat(house.site.database.query(names)).containsExactly("landed", "recent", "written");

    sweep(atOnce());
    house.lake.directories().forgetAbandoned();
    assertThat(house.site.database.query(names)).containsExactly("landed", "recent");
  }
}
