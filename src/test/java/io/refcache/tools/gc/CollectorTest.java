package io.refcache.tools.gc;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.refcache.iceberg.format.TableFormat;
import io.refcache.iceberg.tables.Engine;
import io.refcache.iceberg.tables.Lakehouse;
import io.refcache.model.Hash;
import io.refcache.model.RefType;
import io.refcache.testing.ConcurrentTest;
import io.refcache.testing.Minio;
import io.refcache.testing.Reaper;
import io.refcache.tools.RefRestore;
import io.refcache.tools.Site;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.GenericStatisticsFile;
import org.apache.iceberg.ImmutableGenericPartitionStatisticsFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.expressions.Expressions;
import org.projectnessie.model.ContentKey;

class CollectorTest extends GcCases {
  private static final Collector.Options AT_ONCE = atOnce();

  @ConcurrentTest
  void oneRunCondemnsAndOnlyALaterOneDeletes() {
    Hash old = tableWithGarbage("t");
    Set<String> before = house.files();

    Collector.Report dry = collect(atOnce(Flag.DRY_RUN));
    assertThat(dry.tables())
        .singleElement()
        .satisfies(table -> assertThat(table.unneeded().bytes()).isPositive());
    assertThat(
            house.site.database.query(
                "select 1 from condemned_files union all select 1 from expired_commits"))
        .isEmpty();

    assertThat(collect(AT_ONCE).unneeded()).isEqualTo(dry.unneeded());
    assertThat(collect(options(Duration.ZERO, Duration.ofHours(1))).deleted().files()).isZero();
    assertThat(house.files()).isEqualTo(before);
    assertThatThrownBy(() -> house.site.branch("late", old))
        .hasMessageContaining("older than the history that 'refcache gc' keeps");

    assertThat(collect(AT_ONCE).deleted()).isEqualTo(dry.unneeded());
    assertThat(house.files()).isEqualTo(neededBy(house.site.tip("main"), "t"));
    assertThat(
            house.site.database.query(
                "select location from condemned_files where deleted_at is not null"))
        .containsExactlyInAnyOrderElementsOf(Sets.difference(before, house.files()));
    // A longer history cannot be had back, and that stops nothing.
    assertThat(collect(options(MONTH, Duration.ZERO)).unneeded().files()).isZero();
  }

  @ConcurrentTest
  void aLongerKeepDuringTheWaitTakesItAllBack() {
    Hash old = tableWithGarbage("t");
    Set<String> before = house.files();
    collect(AT_ONCE);

    assertThat(collect(options(MONTH, Duration.ZERO)).expiredCommits()).isZero();
    house.site.branch("rescued", old);
    collect(AT_ONCE);

    assertThat(house.files()).isEqualTo(before);
    assertThat(new Engine(house.at(old, "t")).rows()).hasSize(2);
  }

  @ConcurrentTest
  void aDroppedTableStaysForItsTagAndItsRestoreAndThenGoesWithoutItsNeighbour() {
    append(create("test", house.root + "/test"));
    append(create("test2", house.root + "/test2"));
    Hash tagged = house.site.tip("main");
    house.site.create("audit", RefType.TAG, tagged);
    purge("main", "test");

    sweep(AT_ONCE);
    assertThat(house.files())
        .isEqualTo(Sets.union(neededBy(tagged, "test"), neededBy(tagged, "test2")));

    house.site.delete("audit");
    sweep(options(Duration.ZERO, Duration.ofDays(7), Duration.ZERO));
    RefRestore.run(house.site.tool, "audit", false);
    assertThat(new Engine(house.at(house.site.tip("audit"), "test")).rows()).hasSize(1);

    house.site.delete("audit");
    sweep(AT_ONCE);
    assertThat(house.files()).isEqualTo(neededBy(house.site.tip("main"), "test2"));
    assertThatThrownBy(() -> RefRestore.run(house.site.tool, "audit", false))
        .hasMessageContaining("refcache gc");
  }

  @ConcurrentTest
  void theBaseOfTwoSideBranchesStaysSoThatTheyCanStillMerge() {
    append(create("t", null));
    house.site.branch("dev", house.site.tip("main"));
    append(house.load("dev", "t"));
    house.site.branch("feature", house.site.tip("dev"));
    for (String branch : List.of("main", "dev", "feature")) {
      append(house.load(branch, "t"));
      SnapshotExpiry.run(
          house.lake,
          List.of(branch),
          new SnapshotExpiry.Options(null, 1, null, false),
          Site.QUIET);
    }

    assertThat(sweep(AT_ONCE).keptCommits()).isEqualTo(5);
    assertThat(house.merge("feature", "dev", house.merger()).wasApplied()).isTrue();
    assertThat(house.merge("dev", "main", house.merger()).wasApplied()).isTrue();
    assertThat(new Engine(house.load("main", "t")).rows()).hasSize(5);
  }

  @ConcurrentTest
  void statisticsTableTagsAndSharedFilesStayHoweverTheyAreSpelt() throws IOException {
    Table table = create("t", null);
    append(table);
    long first = table.currentSnapshot().snapshotId();
    Path folder = Path.of(URI.create(table.location()));
    table.manageSnapshots().createTag("first", first).commit();
    table
        .updateStatistics()
        .setStatistics(
            new GenericStatisticsFile(
                first, "file:" + touch(folder, "metadata/a.stats"), 1, 1, List.of()))
        .commit();
    table
        .updatePartitionStatistics()
        .setPartitionStatistics(
            ImmutableGenericPartitionStatisticsFile.builder()
                .snapshotId(first)
                .path(touch(folder, "metadata/b.stats").toString())
                .fileSizeInBytes(1)
                .build())
        .commit();
    table.newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit();
    Path link = Files.createSymbolicLink(Reaper.temporaryFolder("links").resolve("link"), folder);
    AppendFiles other = create("other", null).newAppend();
    for (String path :
        List.of(
            folder + "//data/./c.avro",
            "file://" + folder + "/data/x%3Dy%20z.avro",
            link + "/data/d.avro")) {
      other.appendFile(
          DataFiles.builder(PartitionSpec.unpartitioned())
              .withPath(path)
              .withRecordCount(1)
              .withFileSizeInBytes(1)
              .build());
    }
    other.commit();
    List<Path> shared =
        List.of(
            touch(folder, "data/c.avro"),
            touch(folder, "data/x=y z.avro"),
            touch(folder, "data/d.avro"));
    Path orphan = touch(folder, "data/a%2Fb?#.avro");
    SnapshotExpiry.run(
        house.lake, List.of("main"), new SnapshotExpiry.Options(null, 1, null, false), Site.QUIET);

    sweep(AT_ONCE);

    assertThat(shared).allMatch(Files::exists);
    assertThat(List.of("metadata/a.stats", "metadata/b.stats"))
        .allMatch(name -> Files.exists(folder.resolve(name)));
    assertThat(
            Engine.read(IcebergGenerics.read(house.load("main", "t")).useSnapshot(first).build()))
        .hasSize(1);
    assertThat(orphan).doesNotExist();
  }

  @ConcurrentTest
  void aDirectoryThatHadFilesBeforeIsSweptOnlyWhenAsked() throws IOException {
    Path root = Path.of(URI.create(house.root));
    Path foreign = touch(root, "shared/theirs.avro");
    Path loose = touch(root, "loose.avro");
    append(create("t", house.root + "/shared"));

    assertThat(sweep(AT_ONCE).skippedDirectories()).isEqualTo(1);
    assertThat(foreign).exists();

    sweep(atOnce(Flag.REGISTERED));
    assertThat(foreign).doesNotExist();
    assertThat(loose).exists();
  }

  @ConcurrentTest
  void aTableOutsideStopsEverythingAndADamagedOneKeepsItsFiles() throws IOException {
    tableWithGarbage("t");
    collect(AT_ONCE);
    Set<String> before = house.files();
    house.site.put("main", 1, "elsewhere");
    assertThatThrownBy(() -> collect(AT_ONCE))
        .hasMessageContainingAll("s3://elsewhere", "--ignore-outside");

    String manifest =
        house.load("main", "t").currentSnapshot().allManifests(house.io).get(0).path();
    Files.writeString(Path.of(manifest.replace("file:", "")), "damaged");
    assertThat(collect(atOnce(Flag.OUTSIDE)).countUnreadable()).isOne();
    assertThat(house.files()).isEqualTo(before);
  }

  @ConcurrentTest
  void whatARefAdoptsOrATableRevivesDuringTheRunIsSpared() {
    Hash old = tableWithGarbage("t");
    var once = new AtomicBoolean();
    Collector.run(
        house.lake,
        AT_ONCE,
        (count, what) -> {
          if (what.equals("needed files found") && !once.getAndSet(true)) {
            house.site.branch("late", old);
          }
        });
    collect(AT_ONCE);
    assertThat(new Engine(house.load("late", "t")).rows()).hasSize(2);

    String file = house.metadata(old, "t").metadataFileLocation();
    house.site.delete("late");
    create("a", house.root + "/a");
    collect(AT_ONCE);
    once.set(false);
    // The directory of "a" is swept first.
    Collector.run(
        house.lake,
        AT_ONCE,
        (count, what) -> {
          if (what.equals("files listed") && !once.getAndSet(true)) {
            house
                .lake
                .tables()
                .register(
                    house.write("main"),
                    TableFormat.INSTANCE,
                    ContentKey.of("revived"),
                    file,
                    false,
                    stored -> stored);
          }
        });
    assertThat(new Engine(house.load("main", "revived")).rows()).hasSize(2);
  }

  @ConcurrentTest
  void expiryHonoursTheTablesOwnRetention() {
    Table table = create("t", null);
    IntStream.range(0, 5).forEach(unused -> append(table));
    var all = new SnapshotExpiry.Options(Duration.ZERO, 1, null, false);
    Function<SnapshotExpiry.Options, List<Integer>> expire =
        options ->
            SnapshotExpiry.run(house.lake, List.of("main"), options, Site.QUIET).tables().stream()
                .map(SnapshotExpiry.TableReport::expired)
                .toList();

    assertThat(expire.apply(new SnapshotExpiry.Options(null, null, null, false))).isEmpty();
    table.updateProperties().set(TableProperties.MAX_SNAPSHOT_AGE_MS, "3600000").commit();
    assertThat(expire.apply(all)).isEmpty();
    table
        .updateProperties()
        .set(TableProperties.MAX_SNAPSHOT_AGE_MS, "1")
        .set(TableProperties.MIN_SNAPSHOTS_TO_KEEP, "3")
        .commit();
    table.manageSnapshots().createTag("first", table.history().get(0).snapshotId()).commit();
    assertThat(expire.apply(new SnapshotExpiry.Options(null, null, null, true))).containsExactly(1);
    assertThat(expire.apply(all)).containsExactly(1);

    Table trimmed = house.load("main", "t");
    assertThat(trimmed.snapshots()).hasSize(4);
    assertThat(trimmed.properties()).containsEntry("gc.enabled", "false");
  }

  @ConcurrentTest
  void aCountAloneKeepsStagedSnapshotsAndTheWayToEachStreamsLastCheckpoint() {
    Table table = create("t", null);
    append(table);
    table.newAppend().set("flink.job-id", "a").commit();
    table.newAppend().set("flink.job-id", "a").commit();
    List<Long> kept = new ArrayList<>(List.of(table.currentSnapshot().snapshotId()));
    for (int i = 0; i < 2; i++) {
      append(table);
      kept.add(table.currentSnapshot().snapshotId());
    }
    table.newAppend().set("wap.id", "audit").stageOnly().commit();
    kept.add(Iterables.getLast(table.snapshots()).snapshotId());

    expire("main");
    assertThat(house.load("main", "t").snapshots())
        .extracting(Snapshot::snapshotId)
        .isEqualTo(kept);

    var all = new SnapshotExpiry.Options(Duration.ZERO, 1, null, false);
    SnapshotExpiry.run(house.lake, List.of("main"), all, Site.QUIET);
    assertThat(house.load("main", "t").snapshots()).hasSize(1);
  }

  @ConcurrentTest
  void filesOnMinioAreListedAndDeleted() {
    try (var minio = new Minio()) {
      house.close();
      house = new Lakehouse(minio);
      tableWithGarbage("t");

      assertThat(sweep(AT_ONCE).deleted().files()).isPositive();
      assertThat(house.files()).isEqualTo(neededBy(house.site.tip("main"), "t"));
    }
  }

  /** Reads every snapshot in full, and lists its files by Iceberg's own means. */
  private Set<String> neededBy(Hash commit, String name) {
    Table table = house.at(commit, name);
    Set<String> files = new HashSet<>(Set.of(house.metadata(commit, name).metadataFileLocation()));
    for (Snapshot snapshot : table.snapshots()) {
      assertThat(
              Engine.read(IcebergGenerics.read(table).useSnapshot(snapshot.snapshotId()).build())
                  .size())
          .isLessThanOrEqualTo(Integer.parseInt(snapshot.summary().get("total-records")));
      files.add(snapshot.manifestListLocation());
      snapshot.allManifests(house.io).forEach(manifest -> files.add(manifest.path()));
      snapshot
          .dataManifests(house.io)
          .forEach(
              manifest ->
                  ManifestFiles.read(manifest, house.io, table.specs())
                      .forEach(file -> files.add(file.location())));
      snapshot
          .deleteManifests(house.io)
          .forEach(
              manifest ->
                  ManifestFiles.readDeleteManifest(manifest, house.io, table.specs())
                      .forEach(file -> files.add(file.location())));
    }
    return files.stream()
        .map(file -> file.replaceFirst("^(file:/*|/)", "file:///"))
        .collect(toSet());
  }

  private static Collector.Options options(Duration keep, Duration delay) {
    return options(keep, Duration.ZERO, delay);
  }
}
