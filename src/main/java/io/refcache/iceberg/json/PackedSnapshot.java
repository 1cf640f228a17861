package io.refcache.iceberg.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot that stays in the bytes of its metadata file. The library's takes ten times their
 * size, and a load or a commit looks at little more than the numbers of all but one.
 */
final class PackedSnapshot implements Snapshot {
  /** Unpacking is charged to nobody, so it must be cheap. */
  private static final int LONGEST = 16 * 1024;

  private final byte[] file;
  private final int start;
  private int end;
  private int listAt;
  private long id;
  private long sequenceNumber;
  private long parent;
  private boolean hasParent;
  private long time;
  private @Nullable Integer schemaId;
  private transient @Nullable WeakReference<Snapshot> lately;

  /** Once it has read manifests, which it keeps. */
  private transient @Nullable Snapshot kept;

  private PackedSnapshot(byte[] file, int start) {
    this.file = file;
    this.start = start;
  }

  /**
   * Goes over the object at which a parser of {@code file} stands. Null unless that is a valid
   * snapshot, written as the library would write it: all clients can then be sent its bytes.
   */
  static @Nullable PackedSnapshot read(byte[] file, JsonParser parser) throws IOException {

    var snapshot = new PackedSnapshot(file, TableJson.position(parser));
    boolean plain = true;
    Set<String> names = new HashSet<>();
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      parser.nextToken();
      plain &= snapshot.take(name, parser) && names.add(name);
      parser.skipChildren();
    }
    snapshot.end = TableJson.position(parser) + 1;
    return plain
            && file[snapshot.start + 1] == '"'
            && snapshot.end - snapshot.start <= LONGEST
            && snapshot.listAt > 0
            && names.contains("snapshot-id")
            && names.contains("timestamp-ms")
            && names.contains("first-row-id") == names.contains("added-rows")
        ? snapshot
        : null;
  }

  private boolean take(String name, JsonParser value) throws IOException {
    if (name.equals("summary")) {
      return value.isExpectedStartObjectToken() && isSummary(value);
    } else if (name.equals("manifest-list") && value.hasToken(JsonToken.VALUE_STRING)) {
      listAt = TableJson.position(value) + 1;
      return true;
    } else if (!TableJson.isLong(value)) {
      return false;
    }
    long number = value.getLongValue();
    switch (name) {
      case "snapshot-id" -> id = number;
      case "sequence-number" -> sequenceNumber = number;
      case "timestamp-ms" -> time = number;
      case "parent-snapshot-id" -> {
        parent = number;
        hasParent = true;
      }
      case "schema-id" -> {
        schemaId = (int) number;
        return number == (int) number;
      }
      default -> {
        return number >= 0 && (name.equals("first-row-id") || name.equals("added-rows"));
      }
    }
    return true;
  }

  private static boolean isSummary(JsonParser parser) throws IOException {
    boolean hasOperation = false;
    boolean allText = true;
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      hasOperation |= name.equals("operation");
      allText &= parser.nextToken() == JsonToken.VALUE_STRING;
      parser.skipChildren();
    }
    return hasOperation && allText;
  }

  /** Whether only a comma lies between the two. */
  boolean isFollowedBy(Snapshot other) {
    return other instanceof PackedSnapshot next && next.file == file && next.start == end + 1;
  }

  /** The text from this one to a later one of the same file. It is no copy. */
  ByteString through(PackedSnapshot last) {
    return UnsafeByteOperations.unsafeWrap(file, start, last.end - start);
  }

  private Snapshot unpacked() {
    WeakReference<Snapshot> reference = lately;
    Snapshot whole = reference == null ? null : reference.get();
    if (whole == null) {
      whole = SnapshotParser.fromJson(new String(file, start, end - start, UTF_8));
      lately = new WeakReference<>(whole);
    }
    return whole;
  }

  private Snapshot kept() {
    if (kept == null) {
      kept = unpacked();
    }
    return kept;
  }

  @Override
  public String manifestListLocation() {
    int at = listAt;
    while (file[at] > 0 && file[at] != '"' && file[at] != '\\') {
      at++;
    }
    return file[at] == '"'
        ? new String(file, listAt, at - listAt, UTF_8)
        : unpacked().manifestListLocation();
  }

  @Override
  public long snapshotId() {
    return id;
  }

  @Override
  public long sequenceNumber() {
    return sequenceNumber;
  }

  @Override
  public @Nullable Long parentId() {
    return hasParent ? parent : null;
  }

  @Override
  public long timestampMillis() {
    return time;
  }

  @Override
  public String operation() {
    return unpacked().operation();
  }

  @Override
  public Map<String, String> summary() {
    return unpacked().summary();
  }

  @Override
  public @Nullable Integer schemaId() {
    return schemaId;
  }

  @Override
  public Long firstRowId() {
    return unpacked().firstRowId();
  }

  @Override
  public Long addedRows() {
    return unpacked().addedRows();
  }

  @Override
  public List<ManifestFile> allManifests(FileIO io) {
    return kept().allManifests(io);
  }

  @Override
  public List<ManifestFile> dataManifests(FileIO io) {
    return kept().dataManifests(io);
  }

  @Override
  public List<ManifestFile> deleteManifests(FileIO io) {
    return kept().deleteManifests(io);
  }

  @Override
  @Deprecated
  public Iterable<DataFile> addedDataFiles(FileIO io) {
    return kept().addedDataFiles(io);
  }

  @Override
  @Deprecated
  public Iterable<DataFile> removedDataFiles(FileIO io) {
    return kept().removedDataFiles(io);
  }

  @Override
  @Deprecated
  public Iterable<DeleteFile> addedDeleteFiles(FileIO io) {
    return kept().addedDeleteFiles(io);
  }

  @Override
  @Deprecated
  public Iterable<DeleteFile> removedDeleteFiles(FileIO io) {
    return kept().removedDeleteFiles(io);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PackedSnapshot that
        && id == that.id
        && unpacked().equals(that.unpacked());
  }

  @Override
  public int hashCode() {
    return Long.hashCode(id);
  }
}
