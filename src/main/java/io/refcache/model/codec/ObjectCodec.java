package io.refcache.model.codec;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import io.refcache.model.Ancestry;
import io.refcache.model.Commit;
import io.refcache.model.EncodedObject;
import io.refcache.model.Hash;
import io.refcache.model.IndexEntry;
import io.refcache.model.IndexNode;
import io.refcache.model.StoredContent;
import io.refcache.model.StoredObject;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.Content;
import org.projectnessie.model.ImmutableNamespace;
import org.projectnessie.model.Namespace;

/** The stored form of objects, as docs/internals/storage.md describes it. */
public final class ObjectCodec {
  /** A row may come as hexadecimal text, and is then copied. */
  public static final int ROW_COPIES = 3;

  private static final int FORMAT_VERSION = 1;
  private static final int COMMIT = 1;
  private static final int INDEX_NODE = 2;
  private static final int CONTENT = 3;
  private static final int CHECKSUM_BYTES = 32;
  private static final byte[] JSON_BEGINS = "{\"type\"".getBytes(US_ASCII);
  private static final int USUAL_PARTS_BYTES = 2048;

  // Sorted, so that equal contents have equal ids whatever the order of reflection.
  private static final ObjectMapper JSON =
      JsonMapper.builder().enable(MapperFeature.SORT_PROPERTIES_ALPHABETICALLY).build();

  private ObjectCodec() {}

  /** Whether contents of this type can be stored. */
  public static boolean supports(Content.Type type) {
    return FieldCodec.CONTENT_TYPES.contains(type);
  }

  /** Gives the bytes that {@code object} was decoded from, and keeps its id. */
  public static EncodedObject encode(StoredObject object) {
    if (object instanceof Commit commit) {
      byte[] bytes = bytes(COMMIT, out -> writeCommit(out, commit));
      return new EncodedObject(
          commit, commit.nonce() == Commit.IMPORTED ? sealed(commit.id(), bytes) : bytes);
    }
    if (object instanceof IndexNode node) {
      return new EncodedObject(node, encodeNode(node.level(), node.entries()).bytes());
    }
    return new EncodedObject(object, encodeContent(((StoredContent) object).content()).bytes());
  }

  public static EncodedObject encodeContent(Content content) {
    Content canonical =
        content instanceof Namespace namespace
            ? ImmutableNamespace.copyOf(namespace)
                .withProperties(new TreeMap<>(namespace.getProperties()))
            : content;
    byte[] bytes =
        bytes(CONTENT, out -> out.writeByteArrayNoTag(JSON.writeValueAsBytes(canonical)));
    return new EncodedObject(content(Hash.digest(bytes), canonical, bytes), bytes);
  }

  public static EncodedObject encodeNode(int level, List<IndexEntry> entries) {
    byte[] bytes =
        bytes(
            INDEX_NODE,
            out -> {
              out.writeUInt32NoTag(level);
              FieldCodec.writeEntries(out, entries);
            });
    return new EncodedObject(new IndexNode(Hash.digest(bytes), level, List.copyOf(entries)), bytes);
  }

  /** Encodes a new commit, and replaces the id of {@code draft} by the digest of the bytes. */
  public static EncodedObject encodeNewCommit(Commit draft) {
    byte[] bytes = encode(draft).bytes();
    var commit =
        new Commit(
            Hash.digest(bytes),
            draft.ancestry(),
            draft.index(),
            draft.operations(),
            draft.operationTree(),
            draft.meta(),
            draft.nonce());
    return new EncodedObject(commit, bytes);
  }

  /**
   * Takes {@code id} on trust; see {@link #isIntact}.
   *
   * @throws IllegalStateException if the bytes are damaged or of an unknown format
   */
  public static StoredObject decode(Hash id, byte[] bytes) {
    var in = CodedInputStream.newInstance(bytes);
    try {
      int version = in.readUInt32();
      if (version != FORMAT_VERSION) {
        throw new IOException("this release does not know format version " + version);
      }
      int kind = in.readUInt32();
      return switch (kind) {
        case COMMIT -> readCommit(id, in);
        case INDEX_NODE -> new IndexNode(id, in.readUInt32(), FieldCodec.readEntries(in));
        case CONTENT -> content(id, readContent(in), bytes);
        default -> throw new IOException("unknown kind " + kind);
      };
    } catch (IOException | RuntimeException e) {
      throw new IllegalStateException("Object " + id + " cannot be read: " + e.getMessage(), e);
    }
  }

  /** An estimate, erring high, of the heap that {@link #decode} takes at its peak. */
  public static long heapToDecode(byte[] bytes) {
    // Each short string takes far more room than its bytes. In JSON it has quotes; elsewhere a
    // small length, which is told from the white space of a text.
    boolean isJson = bytes.length > 1 && bytes[1] == CONTENT;
    long shortStrings = 0;
    for (int i = 0; i < bytes.length; i++) {
      byte next = bytes[i];
      if (isJson ? next == '"' : next >= 0 && next < '\t') {
        shortStrings++;
      } else if (isJson && next == '\\') {
        i++;
      }
    }
    return (isJson ? 4L * bytes.length + heapOfParts(bytes) : 6L * bytes.length)
        + 64 * shortStrings;
  }

  /** Whether the bytes match the id or, for an imported commit, the checksum at their end. */
  public static boolean isIntact(StoredObject object, byte[] bytes) {
    if (object instanceof Commit commit && commit.nonce() == Commit.IMPORTED) {
      byte[] fields = Arrays.copyOf(bytes, Math.max(0, bytes.length - CHECKSUM_BYTES));
      return Arrays.equals(sealed(commit.id(), fields), bytes);
    }
    return Hash.digest(bytes).equals(object.id());
  }

  /** An imported commit's id says nothing of its bytes, so a digest of both follows them. */
  private static byte[] sealed(Hash id, byte[] fields) {
    return Bytes.concat(fields, Hash.digest(Bytes.concat(id.toBytes(), fields)).toBytes());
  }

  /**
   * From text: Jackson's parser of bytes refuses a name with an unpaired surrogate, and some are
   * stored.
   */
  private static Content readContent(CodedInputStream in) throws IOException {
    return JSON.readValue(in.readString(), Content.class);
  }

  private static StoredContent content(Hash id, Content content, byte[] bytes) {
    // Each property of a namespace costs two strings and a map entry, however short it is.
    int properties = content instanceof Namespace namespace ? namespace.getProperties().size() : 0;
    long parts = Math.max(160L * properties, heapOfParts(bytes));
    return new StoredContent(id, content, Ints.saturatedCast(320 + 2L * bytes.length + parts));
  }

  /** Of the maps and lists in a content's JSON, beyond the few fields that any content has. */
  private static long heapOfParts(byte[] bytes) {
    long heap = -USUAL_PARTS_BYTES;
    boolean inText = false;
    for (int i = Math.max(0, Bytes.indexOf(bytes, JSON_BEGINS)); i < bytes.length; i++) {
      byte next = bytes[i];
      if (next == '\\') {
        i++;
      } else if (next == '"') {
        inText = !inText;
      } else if (!inText) {
        heap += next == '{' ? 224 : next == '[' ? 96 : next == ',' ? 160 : 0;
      }
    }
    return Math.max(0, heap);
  }

  private static byte[] bytes(int kind, FieldCodec.Body body) {
    return FieldCodec.bytes(
        kind == INDEX_NODE ? 2048 : 512,
        out -> {
          out.writeUInt32NoTag(FORMAT_VERSION);
          out.writeUInt32NoTag(kind);
          body.writeTo(out);
        });
  }

  private static void writeCommit(CodedOutputStream out, Commit commit) throws IOException {
    Ancestry ancestry = commit.ancestry();
    FieldCodec.writeHash(out, ancestry.parent());
    FieldCodec.writeList(out, ancestry.mergeParents(), FieldCodec::writeHash);
    FieldCodec.writeHash(out, ancestry.jump());
    out.writeUInt64NoTag(ancestry.depth());
    out.writeUInt64NoTag(ancestry.generation());
    FieldCodec.writeInstant(out, ancestry.earliestTime());
    out.writeUInt64NoTag(ancestry.lowestGeneration());
    FieldCodec.writeHash(out, commit.index());
    FieldCodec.writeEntries(out, commit.operations());
    FieldCodec.writeHash(out, commit.operationTree());
    FieldCodec.writeMeta(out, commit.meta());
    out.writeFixed64NoTag(commit.nonce());
  }

  private static Commit readCommit(Hash id, CodedInputStream in) throws IOException {
    var ancestry =
        new Ancestry(
            FieldCodec.readHash(in),
            FieldCodec.readList(in, FieldCodec::readHash),
            FieldCodec.readHash(in),
            in.readUInt64(),
            in.readUInt64(),
            FieldCodec.readInstant(in),
            in.readUInt64());
    Hash index = FieldCodec.readHash(in);
    List<IndexEntry> operations = FieldCodec.readEntries(in);
    Hash operationTree = FieldCodec.readHash(in);
    CommitMeta meta = FieldCodec.readMeta(in);
    return new Commit(id, ancestry, index, operations, operationTree, meta, in.readFixed64());
  }
}
