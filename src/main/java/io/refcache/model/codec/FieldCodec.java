package io.refcache.model.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import io.refcache.model.Hash;
import io.refcache.model.IndexEntry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.Content;

/** The stored form of the parts of objects. */
final class FieldCodec {
  /** A type is stored as its position here plus one, so this list may only grow at its end. */
  static final List<Content.Type> CONTENT_TYPES =
      List.of(
          Content.Type.ICEBERG_TABLE,
          Content.Type.NAMESPACE,
          Content.Type.ICEBERG_VIEW,
          Content.Type.UDF,
          Content.Type.DELTA_LAKE_TABLE);

  /** Far above a full node of the longest keys. A few bytes can stand for a whole key. */
  private static final int MOST_KEY_BYTES = 256 * 1024;

  private static final byte[] NOTHING = {};

  interface Writer<T> {
    void write(CodedOutputStream out, T value) throws IOException;
  }

  interface Reader<T> {
    T read(CodedInputStream in) throws IOException;
  }

  interface Body {
    void writeTo(CodedOutputStream out) throws IOException;
  }

  private FieldCodec() {}

  static byte[] bytes(int usualSize, Body body) {
    var bytes = new ByteArrayOutputStream(usualSize);
    var out = CodedOutputStream.newInstance(bytes, Math.min(usualSize, 512));
    try {
      body.writeTo(out);
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  static void writeHash(CodedOutputStream out, Hash hash) throws IOException {
    out.writeByteArrayNoTag(hash.isEmpty() ? NOTHING : hash.toBytes());
  }

  static Hash readHash(CodedInputStream in) throws IOException {
    byte[] bytes = in.readByteArray();
    return bytes.length == 0 ? Hash.EMPTY : Hash.of(bytes);
  }

  static void writeInstant(CodedOutputStream out, Instant instant) throws IOException {
    out.writeSInt64NoTag(instant.getEpochSecond());
    out.writeUInt32NoTag(instant.getNano());
  }

  static Instant readInstant(CodedInputStream in) throws IOException {
    return Instant.ofEpochSecond(in.readSInt64(), in.readUInt32());
  }

  static <T> void writeList(CodedOutputStream out, Collection<T> values, Writer<T> writer)
      throws IOException {
    out.writeUInt32NoTag(values.size());
    for (T value : values) {
      writer.write(out, value);
    }
  }

  static <T> List<T> readList(CodedInputStream in, Reader<T> reader) throws IOException {
    var values = new ArrayList<T>();
    for (int left = in.readUInt32(); left > 0; left--) {
      values.add(reader.read(in));
    }
    return List.copyOf(values);
  }

  /** Each key is stored as the number of bytes that it shares with the one before, and the rest. */
  static void writeEntries(CodedOutputStream out, List<IndexEntry> entries) throws IOException {
    out.writeUInt32NoTag(entries.size());
    byte[] previous = NOTHING;
    for (IndexEntry entry : entries) {
      byte[] key = entry.key().getBytes(UTF_8);
      int shared = Math.max(0, Arrays.mismatch(previous, key));
      out.writeUInt32NoTag(shared);
      out.writeUInt32NoTag(key.length - shared);
      out.writeRawBytes(key, shared, key.length - shared);
      writeHash(out, entry.target());
      int type = CONTENT_TYPES.indexOf(entry.type()) + 1;
      out.writeUInt32NoTag(type);
      if (type != 0) {
        out.writeFixed64NoTag(entry.contentId().getMostSignificantBits());
        out.writeFixed64NoTag(entry.contentId().getLeastSignificantBits());
      }
      previous = key;
    }
  }

  static List<IndexEntry> readEntries(CodedInputStream in) throws IOException {
    var entries = new ArrayList<IndexEntry>();
    byte[] previous = NOTHING;
    long keyBytes = 0;
    for (int left = in.readUInt32(); left > 0; left--) {
      int shared = in.readUInt32();
      if (shared > previous.length) {
        throw new IOException("a key shares more bytes than the one before it has");
      }
      byte[] rest = in.readByteArray();
      keyBytes += (long) shared + rest.length;
      if (keyBytes > MOST_KEY_BYTES) {
        throw new IOException("its keys are longer than those of any object");
      }
      previous = Arrays.copyOf(previous, shared + rest.length);
      System.arraycopy(rest, 0, previous, shared, rest.length);
      String key = new String(previous, UTF_8);
      Hash target = readHash(in);
      int type = in.readUInt32();
      if (type == 0) {
        entries.add(IndexEntry.pointer(key, target));
      } else {
        var contentId = new UUID(in.readFixed64(), in.readFixed64());
        entries.add(new IndexEntry(key, target, CONTENT_TYPES.get(type - 1), contentId));
      }
    }
    return List.copyOf(entries);
  }

  static void writeMeta(CodedOutputStream out, CommitMeta meta) throws IOException {
    out.writeStringNoTag(meta.getMessage());
    writeOptional(out, meta.getCommitter(), CodedOutputStream::writeStringNoTag);
    writeOptional(out, meta.getCommitTime(), FieldCodec::writeInstant);
    writeOptional(out, meta.getAuthorTime(), FieldCodec::writeInstant);
    writeList(out, meta.getAllAuthors(), CodedOutputStream::writeStringNoTag);
    writeList(out, meta.getAllSignedOffBy(), CodedOutputStream::writeStringNoTag);
    out.writeUInt32NoTag(meta.getAllProperties().size());
    for (var property : meta.getAllProperties().entrySet()) {
      out.writeStringNoTag(property.getKey());
      writeList(out, property.getValue(), CodedOutputStream::writeStringNoTag);
    }
  }

  static CommitMeta readMeta(CodedInputStream in) throws IOException {
    var meta =
        CommitMeta.builder()
            .message(in.readString())
            .committer(in.readBool() ? in.readString() : null)
            .commitTime(in.readBool() ? readInstant(in) : null)
            .authorTime(in.readBool() ? readInstant(in) : null)
            .allAuthors(readList(in, CodedInputStream::readString))
            .allSignedOffBy(readList(in, CodedInputStream::readString));
    for (int left = in.readUInt32(); left > 0; left--) {
      meta.putAllProperties(in.readString(), readList(in, CodedInputStream::readString));
    }
    return meta.build();
  }

  static <T> void writeOptional(CodedOutputStream out, @Nullable T value, Writer<T> writer)
      throws IOException {
    out.writeBoolNoTag(value != null);
    if (value != null) {
      writer.write(out, value);
    }
  }
}
