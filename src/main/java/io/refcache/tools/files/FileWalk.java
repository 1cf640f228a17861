package io.refcache.tools.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.refcache.iceberg.IcebergCatalog;
import io.refcache.iceberg.format.TableFormat;
import io.refcache.iceberg.format.ViewFormat;
import io.refcache.iceberg.tables.MetadataStore;
import io.refcache.iceberg.tables.SnapshotMarks;
import io.refcache.iceberg.warehouse.ManifestIO;
import io.refcache.iceberg.warehouse.UnreadableFileException;
import io.refcache.model.TooLargeException;
import io.refcache.support.Parallel;
import io.refcache.tools.disk.Codec;
import io.refcache.tools.disk.DiskQueue;
import io.refcache.tools.disk.DiskSet;
import io.refcache.tools.disk.TempFiles;
import java.util.Arrays;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.IcebergContent;
import org.projectnessie.model.IcebergTable;

/**
 * Follows metadata files to all that any of their snapshots needs. It reads many files at a time,
 * and each only once for a table.
 */
public final class FileWalk {
  private static final int FILES_PER_ROUND = 4096;

  /** What a file is, and so how it names others. */
  public enum Kind {
    TABLE,
    VIEW,
    MANIFEST_LIST,
    MANIFEST,
    /** Data, deletes or statistics. */
    LEAF
  }

  /**
   * {@code table} is a content id. {@code bytes} is -1 unless what names the file says it. {@code
   * namesSome} is set for a list whose snapshot says that it has files.
   */
  public record Named(UUID table, Kind kind, String location, long bytes, boolean namesSome) {
    /** A content's own file. */
    public static Named by(IcebergContent content) {
      Kind kind = content instanceof IcebergTable ? Kind.TABLE : Kind.VIEW;
      return new Named(MetadataStore.idOf(content), kind, content.getMetadataLocation(), -1, false);
    }

    private Named child(Kind of, String file, long size) {
      return new Named(table, of, file, size, false);
    }

    /** Tells it from all others in a {@link DiskSet}. */
    public byte[] key() {
      return (table + " " + kind + location).getBytes(UTF_8);
    }
  }

  /** Is called by one thread at a time, but for {@link #parsed}. */
  public interface Visitor {
    /** For each mention. {@code parent} is null for a file that was added. */
    void named(@Nullable Named parent, Named file);

    /** At the first mention of a file that is no leaf. */
    boolean reads(Named file);

    /** Before any file that it names. It may block. */
    void parsed(Named file, TableMetadata table);

    /** {@code problem} is a sentence. */
    void unreadable(Named file, String problem, boolean missing);
  }

  private static final Codec<Named> CODEC =
      new Codec<>(
          (out, file) -> {
            out.writeUTF(file.table().toString());
            out.writeByte(Arrays.asList(Kind.values()).indexOf(file.kind()));
            Codec.writeBytes(out, file.location().getBytes(UTF_8));
            out.writeLong(file.bytes());
            out.writeBoolean(file.namesSome());
          },
          in ->
              new Named(
                  UUID.fromString(in.readUTF()),
                  Kind.values()[in.readByte()],
                  new String(Codec.readBytes(in), UTF_8),
                  in.readLong(),
                  in.readBoolean()));

  private final IcebergCatalog catalog;
  private final Visitor visitor;
  private final ManifestIO io;
  private final DiskSet seen;
  private final DiskQueue<Named> tables;
  private final DiskQueue<Named> manifests;

  public FileWalk(IcebergCatalog catalog, TempFiles files, Visitor visitor) {
    this.catalog = catalog;
    this.visitor = visitor;
    this.io =
        new ManifestIO(catalog.warehouses(), catalog.settings().maxMetadataBytes(), anyFile -> {});
    this.seen = new DiskSet(files);
    this.tables = new DiskQueue<>(files, CODEC);
    this.manifests = new DiskQueue<>(files, CODEC);
  }

  public static DiskQueue<Named> newQueue(TempFiles files) {
    return new DiskQueue<>(files, CODEC);
  }

  public void add(Named file) {
    mention(null, file);
  }

  /** For a file that names nothing but what others do. */
  public void addUnread(Named file) {
    visitor.named(null, file);
    seen.add(file.key());
  }

  /** Reads the metadata files that wait, and no manifest yet. */
  public void readTables() {
    drain(tables);
  }

  public void readAll() {
    drain(tables);
    drain(manifests);
  }

  private void drain(DiskQueue<Named> queue) {
    while (!queue.isEmpty()) {
      Parallel.inCommand(queue.poll(FILES_PER_ROUND), this::read);
    }
  }

  private synchronized void mention(@Nullable Named parent, Named file) {
    visitor.named(parent, file);
    if (file.kind() != Kind.LEAF && seen.add(file.key()) && visitor.reads(file)) {
      (file.kind() == Kind.TABLE ? tables : manifests).add(file);
    }
  }

  private boolean read(Named file) {
    try {
      switch (file.kind()) {
        case TABLE -> readTable(file);
        case VIEW -> catalog.metadata().read(ViewFormat.INSTANCE, file.location(), null);
        case MANIFEST_LIST -> readList(file);
        case MANIFEST ->
            io.forEachFile(
                file.location(), (path, size) -> mention(file, file.child(Kind.LEAF, path, size)));
        case LEAF -> {}
      }
    } catch (UnreadableFileException e) {
      fail(file, String.valueOf(e.getMessage()), e.isMissing());
    } catch (ForbiddenException e) {
      fail(file, String.valueOf(e.getMessage()), false);
    } catch (TooLargeException e) {
      fail(
          file,
          file.location() + " takes more memory to read than this command's heap has.",
          false);
    }
    return true;
  }

  /** Earlier metadata files are needed only by their own commits. */
  private void readTable(Named file) {
    TableMetadata table = catalog.metadata().read(TableFormat.INSTANCE, file.location(), null);
    visitor.parsed(file, table);
    if (!table.encryptionKeys().isEmpty()) {
      fail(file, "The table of " + file.location() + " is encrypted.", false);
      return;
    }
    table
        .statisticsFiles()
        .forEach(each -> mention(file, file.child(Kind.LEAF, each.path(), each.fileSizeInBytes())));
    table
        .partitionStatisticsFiles()
        .forEach(each -> mention(file, file.child(Kind.LEAF, each.path(), each.fileSizeInBytes())));
    for (Snapshot snapshot : table.snapshots()) {
      String list = snapshot.manifestListLocation();
      if (list != null) {
        Named named = file.child(Kind.MANIFEST_LIST, list, -1);
        // Only once, since it unpacks the snapshot.
        boolean hasFiles =
            isNew(named)
                && requireNonNullElse(SnapshotMarks.number(snapshot, "total-data-files"), 0L) > 0;
        mention(file, hasFiles ? new Named(file.table(), named.kind(), list, -1, true) : named);
      } else {
        // Format 1 may have the manifests in the metadata.
        JsonUtil.parse(
                SnapshotParser.toJson(snapshot), json -> JsonUtil.getStringList("manifests", json))
            .forEach(path -> mention(file, file.child(Kind.MANIFEST, path, -1)));
      }
    }
  }

  /** Avro cannot tell a file that was cut off after its header from an empty one. */
  private void readList(Named list) {
    var any = new AtomicBoolean();
    io.forEachManifest(
        list.location(),
        (path, size) -> {
          any.set(true);
          mention(list, list.child(Kind.MANIFEST, path, size));
        });
    if (list.namesSome() && !any.get()) {
      fail(
          list,
          "The manifest list " + list.location() + " is empty, though its snapshot has files.",
          false);
    }
  }

  private synchronized boolean isNew(Named file) {
    return !seen.contains(file.key());
  }

  private synchronized void fail(Named file, String problem, boolean missing) {
    visitor.unreadable(file, problem, missing);
  }
}
