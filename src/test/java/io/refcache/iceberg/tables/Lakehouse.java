package io.refcache.iceberg.tables;

import io.refcache.access.Caller;
import io.refcache.api.iceberg.LocalFileIO;
import io.refcache.catalog.merge.Combinations;
import io.refcache.catalog.merge.ContentMerger;
import io.refcache.catalog.merge.MergeOptions;
import io.refcache.catalog.reads.Revision;
import io.refcache.catalog.writes.WriteContext;
import io.refcache.cluster.node.TestNode;
import io.refcache.iceberg.IcebergCatalog;
import io.refcache.iceberg.format.TableFormat;
import io.refcache.iceberg.merge.TableMerger;
import io.refcache.iceberg.warehouse.Warehouse;
import io.refcache.model.Hash;
import io.refcache.testing.Minio;
import io.refcache.testing.Reaper;
import io.refcache.tools.Site;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.IcebergTable;
import org.projectnessie.model.MergeBehavior;
import org.projectnessie.model.MergeResponse;

/**
 * A repository on a real database with a warehouse, whose tables Iceberg's library can write and
 * read.
 */
public final class Lakehouse implements AutoCloseable {
  public final Site site = new Site();
  public final Map<String, String> settings = site.settings();
  public final IcebergCatalog lake;
  public final FileIO io;
  public final String root;

  /** In a folder. */
  public Lakehouse() {
    this("file://" + Reaper.temporaryFolder("lake"), new LocalFileIO(), Map.of());
  }

  public Lakehouse(Minio minio) {
    this(
        "s3://" + Minio.BUCKET + "/" + UUID.randomUUID(),
        new S3FileIO(minio::root),
        minio.options());
  }

  private Lakehouse(String root, FileIO io, Map<String, String> options) {
    this.root = root;
    this.io = io;
    io.initialize(Map.of());
    settings.putAll(options);
    settings.put("nessie.catalog.warehouses.lake.location", root);
    lake = IcebergCatalog.offline(site.server.node().stores(), TestNode.settings(settings));
  }

  public Table create(
      String branch, String name, Schema schema, String location, Map<String, String> properties) {
    var request =
        CreateTableRequest.builder()
            .withName(name)
            .withSchema(schema)
            .setProperties(new HashMap<>(properties))
            .build();
    var creation =
        new Tables.Creation<>(
            TableFormat.INSTANCE,
            ContentKey.of(name),
            lake.warehouses().select(null),
            location,
            properties,
            at -> TableFormat.create(request, at));
    lake.tables().create(write(branch), creation, stored -> stored);
    return load(branch, name);
  }

  public void drop(String branch, String name) {
    lake.tables().drop(write(branch), TableFormat.INSTANCE, ContentKey.of(name), false);
  }

  public BranchWrite write(String branch) {
    return new BranchWrite(
        site.repository, branch, Caller.ANYONE, () -> WriteContext.ANONYMOUS, meta -> meta);
  }

  public TableMetadata metadata(Hash commit, String name) {
    var content = (IcebergTable) site.repository.content(commit, ContentKey.of(name)).content();
    return lake.metadata().read(TableFormat.INSTANCE, content.getMetadataLocation(), content);
  }

  public Table at(Hash commit, String name) {
    return new ScratchTable(metadata(commit, name), io).table();
  }

  /** Its commits go to the branch. */
  public Table load(String branch, String name) {
    return new BaseTable(
        new TableOperations() {
          private TableMetadata current = metadata(site.tip(branch), name);

          @Override
          public TableMetadata current() {
            return current;
          }

          @Override
          public TableMetadata refresh() {
            TableMetadata latest = metadata(site.tip(branch), name);
            // The library compares states by identity.
            current =
                latest.metadataFileLocation().equals(current.metadataFileLocation())
                    ? current
                    : latest;
            return current;
          }

          @Override
          public void commit(TableMetadata base, TableMetadata next) {
            lake.tables()
                .rewrite(
                    write(branch),
                    ContentKey.of(name),
                    "Change",
                    now -> {
                      if (!now.metadataFileLocation().equals(base.metadataFileLocation())) {
                        throw new CommitFailedException("The table has changed");
                      }
                      return next;
                    });
            refresh();
          }

          @Override
          public FileIO io() {
            return io;
          }

          @Override
          public String metadataFileLocation(String file) {
            return current.location() + "/metadata/" + file;
          }

          @Override
          public LocationProvider locationProvider() {
            return LocationProviders.locationsFor(current.location(), Map.of());
          }
        },
        name,
        report -> {});
  }

  public ContentMerger merger() {
    return new TableMerger(
        lake.metadata(), lake.ids(), lake.warehouses(), lake.manifests(), lake.settings(), null);
  }

  /** A conflict is the result. */
  public MergeResponse merge(String source, String target, ContentMerger merger) {
    return site.repository.merge(
        head(target),
        head(source),
        null,
        AS_RESULT,
        new Combinations(merger),
        WriteContext.ANONYMOUS);
  }

  /** Every file in the warehouse. */
  public Set<String> files() {
    Set<String> files = new TreeSet<>();
    Warehouse warehouse = lake.warehouses().select(null);
    warehouse.list(warehouse.root(), page -> page.forEach(file -> files.add(file.location())));
    return files;
  }

  private static final MergeOptions AS_RESULT =
      new MergeOptions(MergeBehavior.NORMAL, List.of(), false, true, false);

  private Revision head(String branch) {
    return new Revision(branch, site.tip(branch), List.of());
  }

  @Override
  public void close() {
    site.close();
  }
}
