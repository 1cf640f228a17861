package io.refcache.tools.gc;

import io.refcache.access.Caller;
import io.refcache.catalog.writes.WriteContext;
import io.refcache.cluster.node.TestNode;
import io.refcache.iceberg.IcebergCatalog;
import io.refcache.iceberg.format.TableFormat;
import io.refcache.iceberg.tables.BranchWrite;
import io.refcache.iceberg.tables.Engine;
import io.refcache.iceberg.tables.Lakehouse;
import io.refcache.iceberg.tables.Tables;
import io.refcache.model.Hash;
import io.refcache.testing.Reaper;
import io.refcache.testing.TestDatabase;
import io.refcache.tools.Site;
import io.refcache.tools.export.Export;
import io.refcache.tools.export.FileImport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.iceberg.Table;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.junit.jupiter.api.AfterEach;
import org.projectnessie.model.ContentKey;

/** What the tests of gc share: a lakehouse, and ways to copy it and to collect at once. */
abstract class GcCases {
  static final Duration MONTH = Duration.ofDays(30);

  enum Flag {
    DRY_RUN,
    REGISTERED,
    OUTSIDE,
    DROPPED,
    ALONE
  }

  /** Another catalog on the same warehouse. */
  record Other(Site site, IcebergCatalog lake) {
    void aWeekPasses() {
      site.database.execute("update repository set copied_at = copied_at - interval '8 days'");
    }
  }

  Lakehouse house = new Lakehouse();
  private final List<Site> others = new ArrayList<>();
  private long rows;

  @AfterEach
  void close() {
    others.forEach(Site::close);
    house.close();
  }

  static Collector.Options options(Duration keep, Duration grace, Duration delay, Flag... flags) {
    Set<Flag> set = Set.of(flags);
    return new Collector.Options(
        keep,
        grace,
        delay,
        !set.contains(Flag.DRY_RUN),
        set.contains(Flag.REGISTERED),
        set.contains(Flag.OUTSIDE),
        set.contains(Flag.DROPPED),
        set.contains(Flag.ALONE),
        null);
  }

  static Collector.Options atOnce(Flag... flags) {
    return options(Duration.ZERO, Duration.ZERO, Duration.ZERO, flags);
  }

  static Collector.Report sweep(IcebergCatalog lake, Collector.Options options) {
    Collector.run(lake, options, Site.QUIET);
    return Collector.run(lake, options, Site.QUIET);
  }

  Collector.Report sweep(Collector.Options options) {
    return sweep(house.lake, options);
  }

  Collector.Report collect(Collector.Options options) {
    return Collector.run(house.lake, options, Site.QUIET);
  }

  Table create(String name, String location) {
    return house.create("main", name, Engine.SCHEMA, location, Map.of());
  }

  void append(Table table) {
    var engine = new Engine(table);
    engine.append(List.of(engine.row(++rows, rows)));
  }

  /** Returns a commit from before the compaction. */
  Hash tableWithGarbage(String name) {
    Table table = create(name, null);
    append(table);
    append(table);
    Hash old = house.site.tip("main");
    new Engine(table).compact();
    expire("main");
    return old;
  }

  void expire(String branch) {
    SnapshotExpiry.run(
        house.lake, List.of(branch), new SnapshotExpiry.Options(null, 1, null, false), Site.QUIET);
  }

  void purge(String branch, String name) {
    house.lake.tables().drop(house.write(branch), TableFormat.INSTANCE, ContentKey.of(name), true);
  }

  void register(String name, String file) {
    house
        .lake
        .tables()
        .register(
            house.write("main"), TableFormat.INSTANCE, ContentKey.of(name), file, false, it -> it);
  }

  String fileOf(String branch, String name) {
    return house.metadata(house.site.tip(branch), name).metadataFileLocation();
  }

  int rowsOf(String branch, String name) {
    return new Engine(house.load(branch, name)).rows().size();
  }

  /** Without the signs of life. */
  Set<String> files() {
    Set<String> files = new TreeSet<>(house.files());
    files.removeIf(file -> file.contains("/_refcache.signs/"));
    return files;
  }

  Other restoredDump() {
    return beside(new Site(house.site.database.copy()));
  }

  Other imported() throws IOException {
    Path file = Reaper.temporaryFolder("export").resolve("export.gz");
    Export.run(house.site.tool, file, Site.QUIET);
    Other other = beside(new Site(TestDatabase.create()));
    FileImport.run(other.site().tool, file, Site.QUIET);
    return other;
  }

  Other beside(Site site) {
    others.add(site);
    return new Other(site, IcebergCatalog.offline(site.tool, TestNode.settings(house.settings)));
  }

  static BranchWrite write(IcebergCatalog lake) {
    return new BranchWrite(
        lake.repository(), "main", Caller.ANYONE, () -> WriteContext.ANONYMOUS, meta -> meta);
  }

  static Path path(String location) {
    return Path.of(location.replaceFirst("^file:/*", "/"));
  }

  static Path touch(Path folder, String name) {
    try {
      Files.createDirectories(folder.resolve(name).getParent());
      return Files.writeString(folder.resolve(name), "x");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Makes all files an hour older, so that none can be of a write under way. */
  void anHourPasses() {
    for (String file : house.files()) {
      try {
        Path path = path(file);
        Instant written = Files.getLastModifiedTime(path).toInstant();
        Files.setLastModifiedTime(path, FileTime.from(written.minus(Duration.ofHours(1))));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  Path stage(String name, String location) {
    var request = CreateTableRequest.builder().withName(name).withSchema(Engine.SCHEMA).build();
    var creation =
        new Tables.Creation<>(
            TableFormat.INSTANCE,
            ContentKey.of(name),
            house.lake.warehouses().select(null),
            location,
            Map.of(),
            at -> TableFormat.create(request, at));
    return path(
        house.lake.tables().stage(house.write("main"), creation, it -> it.metadata().location()));
  }
}
