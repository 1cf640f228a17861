package io.refcache.iceberg.json;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Bytes;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import io.refcache.support.MemoryAccount;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/**
 * The JSON of a table's metadata. Its history is most of a large file, so that stays packed, and
 * only the rest becomes a tree. Reading charges the current account.
 */
public final class TableJson {
  private static final String SNAPSHOTS = "snapshots";
  private static final String LOG = "snapshot-log";

  /** A packed one, and its place in the library's list and index. */
  private static final int SNAPSHOT_BYTES = 150;

  private static final int LOG_ENTRY_BYTES = 40;
  private static final int LOG_ENTRY_TEXT = 66;
  private static final ByteString COMMA = ByteString.copyFromUtf8(",");

  private final MemoryAccount memory = MemoryAccount.current();
  private final byte[] text;
  private final ObjectNode tree;
  private List<Snapshot> snapshots = new ArrayList<>();
  private @Nullable PackedLog log;
  private long heapBytes;

  /** Throws an {@link IllegalArgumentException} unless the text begins with an object. */
  public TableJson(byte[] file) {
    // Iceberg's library also reads UTF-16, in which no snapshot could be sent as it is.
    boolean isWide = Bytes.contains(Arrays.copyOf(file, Math.min(file.length, 4)), (byte) 0);
    this.text = isWide ? JsonTrees.read(file).toString().getBytes(UTF_8) : file;
    hold(isWide ? text.length : 0);
    ByteString rest = withoutHistory();
    tree = JsonTrees.read(rest);
    ParsedSize size = ParsedSize.of(tree);
    memory.charge(size.besideTree());
    heapBytes += size.withText(rest.size());
    if (log != null) {
      tree.set(LOG, new ArrayNode(JsonNodeFactory.instance, log));
    }
  }

  /** Its list of snapshots is empty. */
  public ObjectNode tree() {
    return tree;
  }

  public List<Snapshot> snapshots() {
    return snapshots;
  }

  /** Of the metadata that is made of this, beside the text, which that holds on to. */
  public long heapBytes() {
    return heapBytes;
  }

  /** The metadata of the tree as it is now, with these snapshots. */
  public TableMetadata toMetadata(@Nullable String file, List<Snapshot> all) {
    Set<Long> named = new HashSet<>(Set.of(tree.path("current-snapshot-id").asLong(-1)));
    tree.path("refs").forEach(ref -> named.add(ref.path("snapshot-id").asLong()));
    ArrayNode ofRefs = tree.putArray(SNAPSHOTS);
    all.stream()
        .filter(each -> named.contains(each.snapshotId()))
        .forEach(each -> ofRefs.add(standIn(each)));
    TableMetadata head = TableMetadataParser.fromJson(file, tree);
    checkArgument(head.spec() != null, "The default-spec-id names no partition spec.");
    checkArgument(head.sortOrder() != null, "The default-sort-order-id names no sort order.");
    TableMetadata whole = withSnapshots(head, all);
    // The library drops those without a word.
    checkArgument(
        whole.snapshots().size() == all.size(),
        "A snapshot's sequence-number is above the last-sequence-number.");
    return whole;
  }

  private ObjectNode standIn(Snapshot snapshot) {
    return tree.objectNode()
        .put("snapshot-id", snapshot.snapshotId())
        .put("timestamp-ms", snapshot.timestampMillis())
        .put("manifest-list", "");
  }

  /** The library's way to load snapshots late is the only one that takes any kind of them. */
  private static TableMetadata withSnapshots(TableMetadata table, List<Snapshot> snapshots) {
    return TableMetadata.buildFrom(table)
        .withMetadataLocation(table.metadataFileLocation())
        .setSnapshotsSupplier(() -> snapshots)
        .discardChanges()
        .build();
  }

  /** The library's JSON with only the snapshots of refs. Charges for that and its copies. */
  public static String head(TableMetadata table) {
    MemoryAccount.current().charge(4L * LOG_ENTRY_TEXT * table.snapshotLog().size());
    List<Snapshot> ofRefs =
        table.refs().values().stream()
            .map(SnapshotRef::snapshotId)
            .distinct()
            .map(table::snapshot)
            .toList();
    return TableMetadataParser.toJson(withSnapshots(table, ofRefs));
  }

  /** Puts all snapshots into a {@link #head}. The result shares the bytes of packed ones. */
  public static ByteString join(String head, List<Snapshot> snapshots) {
    byte[] json = head.getBytes(UTF_8);
    try (JsonParser parser = JsonUtil.mapper().createParser(json)) {
      parser.nextToken();
      while (!requireNonNull(parser.nextFieldName()).equals(SNAPSHOTS)) {
        parser.nextToken();
        parser.skipChildren();
      }
      parser.nextToken();
      int start = position(parser) + 1;
      ByteString whole = UnsafeByteOperations.unsafeWrap(json);
      ByteString list = textOf(snapshots);
      return whole
          .substring(0, start)
          // A small share would keep the whole of another file in memory.
          .concat(list.size() < json.length ? ByteString.copyFrom(list.toByteArray()) : list)
          .concat(whole.substring(position(parser.skipChildren())));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static ByteString textOf(List<Snapshot> snapshots) {
    List<ByteString> parts = new ArrayList<>();
    for (int at = 0; at < snapshots.size(); at++) {
      parts.add(at == 0 ? ByteString.EMPTY : COMMA);
      if (snapshots.get(at) instanceof PackedSnapshot first) {
        PackedSnapshot last = first;
        while (at + 1 < snapshots.size() && last.isFollowedBy(snapshots.get(at + 1))) {
          last = (PackedSnapshot) snapshots.get(++at);
        }
        parts.add(first.through(last));
      } else {
        parts.add(ByteString.copyFromUtf8(SnapshotParser.toJson(snapshots.get(at), false)));
      }
    }
    return ByteString.copyFrom(parts);
  }

  /** Takes the two lists out of the text. */
  private ByteString withoutHistory() {
    ByteString whole = UnsafeByteOperations.unsafeWrap(text);
    ByteString rest = ByteString.EMPTY;
    int from = 0;
    try (JsonParser parser = JsonUtil.mapper().createParser(text)) {
      checkArgument(parser.nextToken() == JsonToken.START_OBJECT, "It is not a JSON object.");

      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        boolean isList = parser.nextToken() == JsonToken.START_ARRAY;
        int start = position(parser) + 1;
        if (name.equals(SNAPSHOTS)) {
          snapshots = isList ? readSnapshots(parser) : List.of();
        } else if (name.equals(LOG)) {
          log = isList ? PackedLog.read(parser) : null;
          hold(log == null ? 0 : (long) LOG_ENTRY_BYTES * log.size());
        }
        if (isList && (name.equals(SNAPSHOTS) || (name.equals(LOG) && log != null))) {
          rest = rest.concat(whole.substring(from, start));
          from = position(parser);
        }
        parser.skipChildren();
      }
    } catch (IOException e) {
      throw new IllegalArgumentException("It is not JSON, or is nested too deeply.", e);
    }
    return rest.concat(whole.substring(from));
  }

  private List<Snapshot> readSnapshots(JsonParser parser) throws IOException {
    List<Snapshot> all = new ArrayList<>();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      hold(SNAPSHOT_BYTES);
      int start = position(parser);
      try {
        if (!parser.isExpectedStartObjectToken()) {
          Shape.OBJECT.check(JsonNodeFactory.instance.missingNode());
        }
        Snapshot packed = PackedSnapshot.read(text, parser);
        all.add(packed != null ? packed : unusual(start, position(parser) + 1));
      } catch (Mismatch e) {
        throw e.under(all.size()).under(SNAPSHOTS);
      }
    }
    return all;
  }

  /** One that another writer has spelt in its own way is packed as the library spells it. */
  private Snapshot unusual(int start, int end) throws IOException {
    Snapshot snapshot;
    long bytes;
    try (var parsing = memory.scope()) {
      memory.charge(end - start);
      ObjectNode json = JsonTrees.read(Arrays.copyOfRange(text, start, end));
      MetadataShapes.SNAPSHOT.check(json);
      bytes = ParsedSize.of(json).withText(end - start);
      memory.charge(2 * bytes);
      snapshot = SnapshotParser.fromJson(json.toString());
      byte[] tidy = SnapshotParser.toJson(snapshot, false).getBytes(UTF_8);
      try (JsonParser parser = JsonUtil.mapper().createParser(tidy)) {
        parser.nextToken();
        Snapshot packed = PackedSnapshot.read(tidy, parser);
        if (packed != null) {
          snapshot = packed;
          bytes = (long) SNAPSHOT_BYTES + tidy.length;
        }
      }
    }
    hold(bytes);
    return snapshot;
  }

  private void hold(long bytes) {
    memory.charge(bytes);
    heapBytes += bytes;
  }

  /** Where the present token begins. */
  static int position(JsonParser parser) {
    return (int) parser.currentTokenLocation().getByteOffset();
  }

  static boolean isLong(JsonParser parser) throws IOException {
    return parser.hasToken(JsonToken.VALUE_NUMBER_INT)
        && parser.getNumberType() != JsonParser.NumberType.BIG_INTEGER;
  }
}
