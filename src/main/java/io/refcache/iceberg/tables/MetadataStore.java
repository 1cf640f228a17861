package io.refcache.iceberg.tables;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.refcache.iceberg.directories.Directories;
import io.refcache.iceberg.directories.Directories.Claimant;
import io.refcache.iceberg.directories.Directories.Origin;
import io.refcache.iceberg.format.BadInput;
import io.refcache.iceberg.format.MetadataFormat;
import io.refcache.iceberg.json.JsonTrees;
import io.refcache.iceberg.json.ParsedSize;
import io.refcache.iceberg.warehouse.Location;
import io.refcache.iceberg.warehouse.MetadataFiles;
import io.refcache.iceberg.warehouse.UnreadableFileException;
import io.refcache.iceberg.warehouse.Warehouses;
import io.refcache.support.MemoryAccount;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.IcebergContent;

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

  /** Metadata, and what it is charged for as long as it is held. */
  private record Parsed<M>(M metadata, long heapBytes) {}

  /** A new state, and the content that points to it, which has no id. */
  record Written<M>(Stored<M> stored, IcebergContent pointer, UUID contentId) {}

  /**
   * A new state that has passed all checks. {@code save} writes it, and returns the content's id.
   */
  public record Unsaved<M>(
      Stored<M> stored, IcebergContent pointer, long heapBytes, Supplier<UUID> save) {}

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
  <M> Stored<M> stage(MetadataFormat<M> format, M sent, Claimant claimant, boolean chosenByClient) {
    M metadata = WritePaths.stored(sent);
    requireNoClientSettings(format.properties(metadata), Map.of());
    List<Location> wanted =
        outermost(
            namedDirectories(format, metadata).stream().map(warehouses::require).toList(), null);
    directories.claim(claimant, wanted, List.of(), origin(chosenByClient));
    return new Stored<>(format, null, metadata, wanted, null);
  }

  /**
   * Checks every location of the resulting metadata, and writes its file.
   *
   * @param base null for a new table
   */
  <M> Written<M> write(
      MetadataFormat<M> format,
      @Nullable Stored<M> base,
      M metadata,
      Claimant claimant,
      boolean chosenByClient) {
    Unsaved<M> next = prepare(format, base, metadata, claimant, chosenByClient);
    return new Written<>(next.stored(), next.pointer(), next.save().get());
  }

  /** As {@link #write}, but changes nothing yet. */
  public <M> Unsaved<M> prepare(
      MetadataFormat<M> format,
      @Nullable Stored<M> base,
      M sent,
      Claimant claimant,
      boolean chosenByClient) {
    M metadata = WritePaths.stored(sent);
    requireNoClientSettings(
        format.properties(metadata), base == null ? Map.of() : format.properties(base.metadata()));
    byte[] json = files.signed(BadInput.refusing(() -> format.toJson(metadata)));
    MemoryAccount.current().charge(json.length);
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
    List<Location> wanted = outermost(added.stream().map(warehouses::require).toList(), null);
    List<Location> owned =
        Stream.concat(wanted.stream().filter(each -> !each.isInAny(before)), before.stream())
            .toList();
    for (String named :
        Sets.difference(
            format.files(readBack), base == null ? Set.of() : format.files(base.metadata()))) {
      requireIn(owned, named);
    }
    Location location = requireIn(owned, file);
    var stored = new Stored<>(format, file, readBack, owned, claimant.contentId());
    return new Unsaved<>(
        stored,
        BadInput.refusing(() -> format.pointer(readBack, file)),
        parsed.heapBytes() + json.length,
        () -> {
          UUID contentId = directories.claim(claimant, wanted, before, origin(chosenByClient));
          files.write(file, location, json);
          deleted.checkWritten(contentId, base, stored);
          return contentId;
        });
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
   * Takes a file that exists.
   *
   * @param again the table points to it already. It may have been rewritten, which only a new name
   *     tells every node.
   */
  <M> Written<M> register(MetadataFormat<M> format, String file, boolean again, Claimant claimant) {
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
    List<Location> named = new ArrayList<>();
    for (String each :
        Iterables.concat(namedDirectories(format, metadata), format.files(metadata))) {
      named.add(
          warehouses
              .find(each)
              .orElseThrow(
                  () ->
                      new ForbiddenException(
                          "The metadata file %s names a location that %s.",
                          file,
                          Location.parse(each).isPresent()
                              ? "is not below a warehouse of this server"
                              : "is not below a warehouse as it is spelt: it must be absolute, and free of //, . and .. segments, ?, # and backslashes")));
    }
    List<Location> wanted =
        outermost(named.subList(0, namedDirectories(format, metadata).size()), location);
    deleted.checkRegistered(file, metadata, wanted);
    UUID contentId = directories.claim(claimant, wanted, List.of(), Origin.CHOSEN);
    String name = file;
    if (again) {
      byte[] json = files.signed(format.toJson(metadata));
      name = files.name(file.substring(0, file.lastIndexOf('/')), file, json, false);
      files.write(name, requireIn(wanted, name), json);
    }
    return new Written<>(
        new Stored<>(format, name, metadata, wanted, contentId),
        format.pointer(metadata, name),
        contentId);
  }

  private static Origin origin(boolean chosenByClient) {
    return chosenByClient ? Origin.CHOSEN : Origin.SERVER;
  }

  public static UUID idOf(Content content) {
    return UUID.fromString(requireNonNull(content.getId()));
  }

  /** The metadata alone. It asks nothing of the database, and so checks no owner. */
  public <M> M read(MetadataFormat<M> format, String file, @Nullable Content pointer) {
    byte[] json = files.read(file);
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
      ObjectNode tree = JsonTrees.read(json);
      ParsedSize size = ParsedSize.of(tree);
      memory.charge(size.besideTree());
      parsed = new Parsed<>(format.parse(file, tree, pointer), size.withText(json.length));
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
