package io.refcache.iceberg.tables;

import static java.util.Objects.requireNonNull;

import io.refcache.iceberg.directories.Directories;
import io.refcache.iceberg.directories.Directories.Claimant;
import io.refcache.iceberg.directories.Directories.Origin;
import io.refcache.iceberg.format.BadInput;
import io.refcache.iceberg.format.MetadataFormat;
import io.refcache.iceberg.format.MetadataFormat.Parsed;
import io.refcache.iceberg.format.TableFormat;
import io.refcache.iceberg.warehouse.Location;
import io.refcache.iceberg.warehouse.MetadataFiles;
import io.refcache.iceberg.warehouse.UnreadableFileException;
import io.refcache.iceberg.warehouse.Warehouses;
import io.refcache.support.MemoryAccount;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.IcebergContent;
import org.projectnessie.model.IcebergTable;

/** Loads and writes the metadata of tables and views, each only in its own directories. */
public final class MetadataStore {
  private static final String METADATA_PATH = "write.metadata.path";

  /** With the two older names of the data path. */
  private static final List<String> PATHS =
      List.of(
          "write.data.path",
          METADATA_PATH,
          "write.object-storage.path",
          "write.folder-storage.path");

  /** A request for a larger file would rather wait for memory than be refused. */
  private static final int LARGE_BYTES = 1 << 20;

  private static final Duration MEMORY_PATIENCE = Duration.ofSeconds(3);

  /** A new state that has passed all checks. {@code save} writes it. */
  public record Unsaved<M>(Stored<M> stored, long heapBytes, Supplier<Stored<M>> save) {}

  private final Warehouses warehouses;
  private final MetadataFiles files;
  private final Directories directories;
  private final DeletedFiles deleted;

  public MetadataStore(
      Warehouses warehouses, MetadataFiles files, Directories directories, DeletedFiles deleted) {
    this.warehouses = warehouses;
    this.files = files;
    this.directories = directories;
    this.deleted = deleted;
  }

  public <M> Stored<M> load(MetadataFormat<M> format, ContentKey key, Content content) {
    String file = ((IcebergContent) content).getMetadataLocation();
    M metadata = read(format, file, content);
    Location location = warehouses.require(file);
    UUID id = idOf(content);
    return new Stored<>(
        format,
        file,
        metadata,
        directories.of(id, key, directoriesNamedBy(format, metadata, location), location),
        id);
  }

  /** Those that a content asks for by pointing to its file. */
  <M> List<Location> directoriesNamedBy(MetadataFormat<M> format, IcebergContent content) {
    String file = content.getMetadataLocation();
    return directoriesNamedBy(format, read(format, file, content), warehouses.require(file));
  }

  private <M> List<Location> directoriesNamedBy(
      MetadataFormat<M> format, M metadata, Location file) {
    return outermost(
        namedDirectories(format, metadata).stream()
            .flatMap(each -> warehouses.find(each).stream())
            .toList(),
        file);
  }

  /** Checks a table that is about to exist, and reserves its directories. */
  <M> Stored<M> stage(MetadataFormat<M> format, M sent, Claimant claimant, Origin origin) {
    M metadata = WritePaths.stored(sent);
    requireNoClientSettings(format.properties(metadata), Map.of());
    List<Location> wanted = required(namedDirectories(format, metadata));
    directories.claim(claimant, wanted, List.of(), origin);
    return new Stored<>(format, null, metadata, wanted, null);
  }

  /** Checks every location of a new table's metadata, and writes its file. */
  <M> Stored<M> create(MetadataFormat<M> format, M metadata, Claimant claimant, Origin origin) {
    return prepare(format, null, metadata, claimant, origin).save().get();
  }

  /** Checks a table's next state in the same way, but changes nothing yet. */
  public <M> Unsaved<M> prepare(Stored<M> base, M next, Claimant claimant) {
    return prepare(base.format(), base, next, claimant, Origin.CHOSEN);
  }

  private <M> Unsaved<M> prepare(
      MetadataFormat<M> format,
      @Nullable Stored<M> base,
      M sent,
      Claimant claimant,
      Origin origin) {
    M metadata = WritePaths.stored(sent);
    requireNoClientSettings(
        format.properties(metadata), base == null ? Map.of() : format.properties(base.metadata()));
    byte[] json = files.signed(BadInput.refusing(() -> format.toJson(metadata, null)));
    Map<String, String> properties = format.properties(metadata);
    String file =
        files.name(
            folderOf(format, metadata),
            base == null ? null : base.file(),
            json,
            "gzip".equalsIgnoreCase(properties.get("write.metadata.compression-codec")));
    // What cannot be read back must not be stored.
    Parsed<M> parsed = BadInput.refusing(() -> parse(format, file, json, null));
    M readBack = parsed.metadata();

    List<String> added = new ArrayList<>(namedDirectories(format, readBack));
    added.removeAll(base == null ? List.of() : namedDirectories(format, base.metadata()));
    List<Location> before = base == null ? List.of() : base.directories();
    List<Location> wanted = required(added);
    List<Location> owned =
        Stream.concat(wanted.stream().filter(each -> !each.isInAny(before)), before.stream())
            .toList();
    for (String named : format.addedFiles(base == null ? null : base.metadata(), readBack)) {
      requireIn(owned, named);
    }
    Location location = requireIn(owned, file);
    var stored = new Stored<>(format, file, readBack, owned, claimant.contentId());
    BadInput.refusing(stored::pointer);
    return new Unsaved<>(
        stored,
        parsed.heapBytes() + json.length,
        () -> {
          UUID contentId = directories.claim(claimant, wanted, before, origin);
          files.write(file, location, json);
          deleted.checkWritten(contentId, base, stored);
          return new Stored<>(format, file, readBack, owned, contentId);
        });
  }

  /** The content for a new name. With access rules, a table gets a file {@link #withoutLog}. */
  Content renamed(ContentKey key, Content content) {
    if (!directories.rulesAreOn() || !(content instanceof IcebergTable)) {
      return content;
    }
    Stored<TableMetadata> base;
    try {
      base = load(TableFormat.INSTANCE, key, content);
    } catch (UnreadableFileException | ForbiddenException e) {
      // Nobody can load it, and so nobody gets access to its files.
      return content;
    }
    // Also if its log is empty, so that a merge of the two names leaves out the target's.
    var next = prepare(base, withoutLog(base.metadata()), new Claimant(idOf(content), key));
    return next.save().get().pointer().withId(content.getId());
  }

  /**
   * For a table under another name. A reader can fetch each file that the log names, but the rules
   * may hide the table's earlier states, with their expired snapshots and removed properties.
   */
  public TableMetadata withoutLog(TableMetadata table) {
    long time = Math.max(System.currentTimeMillis(), table.lastUpdatedMillis() + 1);
    return directories.rulesAreOn()
        ? TableFormat.edit(table, json -> json.put("last-updated-ms", time).remove("metadata-log"))
        : table;
  }

  /** Where a table's metadata files and manifests go. */
  static <M> String folderOf(MetadataFormat<M> format, M metadata) {
    return Location.withoutLastSlash(
        format
            .properties(metadata)
            .getOrDefault(
                METADATA_PATH,
                Location.withoutLastSlash(String.valueOf(format.location(metadata)))
                    + "/metadata"));
  }

  /**
   * Takes a file that has been {@link #inspect inspected}.
   *
   * @param again the table points to it already. It may have been rewritten, which only a new name
   *     tells every node.
   */
  <M> Stored<M> register(Stored<M> found, boolean again, Claimant claimant) {
    String file = requireNonNull(found.file());
    List<Location> wanted = found.directories();
    deleted.checkRegistered(file, found.metadata(), wanted);
    UUID contentId = directories.claim(claimant, wanted, List.of(), Origin.CHOSEN);
    String name = file;
    if (again) {
      byte[] json = files.signed(found.format().toJson(found.metadata(), null));
      name = files.name(file.substring(0, file.lastIndexOf('/')), file, json, false);
      files.write(name, requireIn(wanted, name), json);
    }
    return new Stored<>(found.format(), name, found.metadata(), wanted, contentId);
  }

  /** Checks a file that is to be registered, and changes nothing. */
  <M> Stored<M> inspect(MetadataFormat<M> format, String file) {
    Location location = warehouses.require(file);
    M metadata;
    try {
      metadata = read(format, file, null);
    } catch (UnreadableFileException e) {
      // Who may register a file may also read it, and so may learn what is wrong with it.
      throw new BadRequestException(
          "%s%s",
          e.getMessage(),
          e.getCause() instanceof RuntimeException cause ? " " + BadInput.describe(cause) : "");
    }
    BadInput.refusing(() -> format.pointer(metadata, file));
    List<Location> named =
        namedDirectories(format, metadata).stream().map(each -> namedIn(file, each)).toList();
    format.addedFiles(null, metadata).forEach(each -> namedIn(file, each));
    return new Stored<>(format, file, metadata, outermost(named, location), null);
  }

  /** The refusal does not quote the file. */
  private Location namedIn(String file, String location) {
    return warehouses
        .find(location)
        .orElseThrow(
            () ->
                new ForbiddenException(
                    "The metadata file %s names a location that %s.",
                    file,
                    Location.parse(location).isPresent()
                        ? "is not below a warehouse of this server"
                        : "is not below a warehouse as it is spelt: it must be absolute, and free of //, . and .. segments, ?, # and backslashes"));
  }

  public static UUID idOf(Content content) {
    return UUID.fromString(requireNonNull(content.getId()));
  }

  /** The metadata alone. It asks nothing of the database, and so checks no owner. */
  public <M> M read(MetadataFormat<M> format, String file, @Nullable Content pointer) {
    MemoryAccount memory = MemoryAccount.current();
    byte[] json;
    try (var reading = memory.scope()) {
      json = files.read(file);
    }
    if (json.length > LARGE_BYTES) {
      memory.waitForRoom(MEMORY_PATIENCE);
    }
    // Also if it is cached: the metadata holds on to it.
    memory.charge(json.length);
    try {
      return parse(format, file, json, pointer).metadata();
    } catch (RuntimeException e) {
      if (MemoryAccount.isRefusal(e)) {
        throw e;
      }
      // The parser's message may quote the file, which the caller need not be allowed to read.
      throw new UnreadableFileException(
          file,
          "does not hold the metadata of a "
              + format.noun().toLowerCase(Locale.ROOT)
              + " in a supported format",
          e);
    }
  }

  private static <M> Parsed<M> parse(
      MetadataFormat<M> format, String file, byte[] json, @Nullable Content pointer) {
    MemoryAccount memory = MemoryAccount.current();
    Parsed<M> parsed;
    try (var parsing = memory.scope()) {
      parsed = format.parse(file, json, pointer);
    }
    memory.charge(parsed.heapBytes());
    return parsed;
  }

  /** Its location, and the paths for data and metadata that its properties set. */
  public static <M> List<String> namedDirectories(MetadataFormat<M> format, M metadata) {
    return Stream.concat(
            Stream.of(String.valueOf(format.location(metadata))),
            PATHS.stream().map(format.properties(metadata)::get))
        .filter(Objects::nonNull)
        .toList();
  }

  private List<Location> required(List<String> directories) {
    return outermost(directories.stream().map(warehouses::require).toList(), null);
  }

  /** The directories that no other of them holds, and that of {@code file} if none holds it. */
  private List<Location> outermost(List<Location> named, @Nullable Location file) {
    List<Location> all = new ArrayList<>(named);
    if (file != null && !file.isInAny(all)) {
      all.add(warehouses.require(file.parent().text()));
    }
    return all.stream()
        .distinct()
        .filter(
            each -> all.stream().noneMatch(other -> !other.equals(each) && other.contains(each)))
        .toList();
  }

  private Location requireIn(List<Location> owned, String file) {
    Location location = warehouses.require(file);
    if (!location.parent().isInAny(owned)) {
      throw new ForbiddenException("The file %s is not in the table's directories.", file);
    }
    return location;
  }

  private static void requireNoClientSettings(
      Map<String, String> properties, Map<String, String> before) {
    properties.forEach(
        (name, value) -> {
          if (Stored.isClientSetting(name) && !Objects.equals(value, before.get(name))) {
            throw new BadRequestException(
                "The property %s would set up the storage client of every reader. Set it in the client instead.",
                name);
          }
        });
  }
}
