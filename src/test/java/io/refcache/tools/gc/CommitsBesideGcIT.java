package io.refcache.tools.gc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Sets;
import io.refcache.access.Caller;
import io.refcache.catalog.writes.WriteContext;
import io.refcache.iceberg.format.TableFormat;
import io.refcache.iceberg.tables.BranchWrite;
import io.refcache.iceberg.tables.Engine;
import io.refcache.iceberg.tables.ScratchTable;
import io.refcache.model.Hash;
import io.refcache.model.RepositoryException;
import io.refcache.testing.ConcurrentTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.types.Types;
import org.projectnessie.model.ContentKey;

/** A commit that names a deleted file is refused, and one that names a condemned file saves it. */
class CommitsBesideGcIT extends GcCases {
  @ConcurrentTest
  void aDeletedFileIsRefusedHoweverItIsSpeltUntilItIsWrittenAgain() {
    Table table = create("t", null);
    Path folder = path(table.location());
    touch(folder, "data/a=x%2Fy/slow.avro");
    sweep(atOnce());
    Hash before = house.site.tip("main");

    assertThatThrownBy(() -> add(table, folder + "//data/a=x%2Fy/slow.avro"))
        .hasMessageContainingAll("slow.avro", "'refcache gc' has deleted", "--wait");
    assertThat(house.site.tip("main")).isEqualTo(before);

    append(table);
    Path again = touch(folder, "data/a=x%2Fy/slow.avro");
    add(table, "file:" + again);
    sweep(atOnce());
    assertThat(again).exists();
  }

  @ConcurrentTest
  void partitionValuesOfAFixedLengthStopNeitherARunNorACommit() {
    var schema = new Schema(Types.NestedField.required(1, "code", Types.FixedType.ofLength(2)));
    Table table = house.create("main", "t", schema, null, Map.of());
    table.updateSpec().addField("code").commit();
    Path folder = path(table.location());
    for (String code : List.of("ab", "cd")) {
      Path orphan = touch(folder, "data/orphan.avro");
      Path file = touch(folder, "data/" + code + ".avro");
      table
          .newFastAppend()
          .appendFile(
              DataFiles.builder(table.spec())
                  .withPath(file.toString())
                  .withPartitionPath("code=" + code)
                  .withFileSizeInBytes(1000)
                  .withRecordCount(1)
                  .build())
          .commit();

      sweep(atOnce());
      assertThat(orphan).doesNotExist();
      assertThat(file).exists();
    }
  }

  @ConcurrentTest
  void aCommitSavesAFileThatARunHasFoundDue() {
    Table table = create("t", null);
    Path file = touch(path(table.location()), "data/slow.avro");
    collect(atOnce());
    // The commit is checked after the run's listing, and lands after its end.
    var checked = new CompletableFuture<Void>();
    var collected = new CompletableFuture<Void>();
    var commit = new AtomicReference<CompletableFuture<Void>>();
    Collector.Report report =
        Collector.run(
            house.lake,
            atOnce(),
            (count, what) -> {
              if (what.equals("files listed") && commit.get() == null) {
                Runnable pause =
                    () -> {
                      checked.complete(null);
                      collected.orTimeout(1, TimeUnit.MINUTES).join();
                    };
                commit.set(
                    CompletableFuture.runAsync(
                        () -> addLate(file, pause), task -> new Thread(task).start()));
                checked.orTimeout(1, TimeUnit.MINUTES).join();
              }
            });
    collected.complete(null);
    commit.get().join();

    assertThat(report.deleted().files()).isZero();
    sweep(atOnce());
    assertThat(file).exists();
  }

  @ConcurrentTest
  void twoRunsBetweenACommitsCheckAndItsLandingDeleteNothingOfIt() {
    Path file = touch(path(create("t", null).location()), "data/slow.avro");

    addLate(file, () -> sweep(atOnce()));

    assertThat(file).exists();
    assertThat(house.load("main", "t").newScan().planFiles()).hasSize(1);
  }

  @ConcurrentTest
  void twoRunsBetweenARegistrationsCheckAndItsLandingDeleteNothingOfIt() {
    Hash old = tableWithGarbage("t");
    String file = house.metadata(old, "t").metadataFileLocation();

    house
        .lake
        .tables()
        .register(
            late(() -> sweep(atOnce(Flag.REGISTERED))),
            TableFormat.INSTANCE,
            ContentKey.of("revived"),
            file,
            false,
            stored -> stored);

    assertThat(rowsOf("main", "revived")).isEqualTo(2);
  }

  @ConcurrentTest
  void aMetadataFileWhoseDataAKilledRunHasDeletedCannotBeRegistered() throws IOException {
    Hash old = tableWithGarbage("t");
    String data = Engine.fileOf(new Engine(house.at(old, "t")).rows().get(0));
    String file = house.metadata(old, "t").metadataFileLocation();
    collect(atOnce());
    house.site.database.execute(
        "update condemned_files set deleting_at = now() where location = 'file://"
            + path(data)
            + "'");
    Files.delete(path(data));

    assertThatThrownBy(() -> register("revived", file)).hasMessageContaining("has deleted");

    String deleted = "select location from condemned_files where deleted_at is not null";
    assertThat(house.site.database.query(deleted)).isEmpty();
    collect(atOnce());
    assertThat(house.site.database.query(deleted)).contains("file://" + path(data));
  }

  @ConcurrentTest
  void aFileThatWasOnceCommittedCannotBeAddedAgainAfterItsDeletion() {
    tableWithGarbage("t");
    Set<String> before = files();
    sweep(atOnce());
    String deleted =
        Sets.difference(before, files()).stream()
            .filter(file -> file.contains("/data/"))
            .findFirst()
            .orElseThrow();

    assertThatThrownBy(() -> add(house.load("main", "t"), deleted))
        .hasMessageContaining("'refcache gc' has deleted");
    assertThat(rowsOf("main", "t")).isEqualTo(2);
  }

  @ConcurrentTest
  void besideRunsThatDoNotWaitEveryAcceptedCommitKeepsItsFiles() throws InterruptedException {
    Path folder = path(create("t", null).location());
    var writing = new AtomicBoolean(true);
    var runs = new AtomicInteger();
    var collecting =
        CompletableFuture.runAsync(
            () -> {
              while (writing.get()) {
                collect(atOnce());
                runs.incrementAndGet();
              }
            },
            task -> new Thread(task).start());
    var random = new Random(1);
    List<Path> accepted = new ArrayList<>();
    int refused = 0;
    try {
      for (int job = 0; (accepted.size() < 8 || refused < 3) && !collecting.isDone(); job++) {
        assertThat(job).isLessThan(300);
        Path file = touch(folder, "data/" + job + ".avro");
        var scratch = new ScratchTable(house.metadata(house.site.tip("main"), "t"), house.io);
        try {
          add(scratch.table(), file.toString());
        } catch (NotFoundException itsOwnManifestIsGone) {
          continue;
        }
        int until = runs.get() + random.nextInt(3);
        await()
            .pollInterval(Duration.ofMillis(5))
            .atMost(Duration.ofMinutes(1))
            .until(() -> runs.get() >= until || collecting.isDone());
        Thread.sleep(random.nextInt(100));
        try {
          house
              .lake
              .tables()
              .rewrite(house.write("main"), ContentKey.of("t"), "Append", t -> scratch.current());
          accepted.add(file);
        } catch (RepositoryException e) {
          assertThat(e).hasMessageContaining("has deleted");
          refused++;
        }
      }
    } finally {
      writing.set(false);
      collecting.join();
    }

    sweep(atOnce());
    assertThat(accepted).allMatch(Files::exists);
    assertThat(house.load("main", "t").newScan().planFiles()).hasSameSizeAs(accepted);
  }

  /** Runs {@code meanwhile} after the commit's check, and before it lands. */
  private void addLate(Path file, Runnable meanwhile) {
    var scratch = new ScratchTable(house.metadata(house.site.tip("main"), "t"), house.io);
    add(scratch.table(), file.toString());
    house
        .lake
        .tables()
        .rewrite(late(meanwhile), ContentKey.of("t"), "Append", t -> scratch.current());
  }

  private BranchWrite late(Runnable meanwhile) {
    var once = new AtomicBoolean();
    return new BranchWrite(
        house.site.repository,
        "main",
        Caller.ANYONE,
        () -> WriteContext.ANONYMOUS,
        meta -> {
          if (!once.getAndSet(true)) {
            meanwhile.run();
          }
          return meta;
        });
  }

  private static void add(Table table, String file) {
    table
        .newAppend()
        .appendFile(
            DataFiles.builder(PartitionSpec.unpartitioned())
                .withPath(file)
                .withRecordCount(1)
                .withFileSizeInBytes(1)
                .build())
        .commit();
  }
}
