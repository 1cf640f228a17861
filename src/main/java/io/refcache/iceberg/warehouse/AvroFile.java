package io.refcache.iceberg.warehouse;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.google.common.primitives.Bytes;
import io.refcache.support.MemoryAccount;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileConstants;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.tukaani.xz.XZInputStream;
import org.xerial.snappy.Snappy;

/**
 * Goes through a manifest or a manifest list within bounds, and charges the current account. Avro's
 * reader allocates whatever length a file states, and inflates a block of any size.
 */
final class AvroFile {
  /** Those of Iceberg's formats have a few kilobytes, and five levels. */
  private static final int LONGEST_SCHEMA = 1 << 20;

  private static final int DEEPEST_SCHEMA = 16;
  private static final int BYTES_PER_SCHEMA_BYTE = 60;
  private static final int BYTES_PER_SCHEMA_PART = 2048;
  static final int BYTES_PER_VALUE = 48;
  private static final int PIECE_BYTES = 64 * 1024;

  /** The block as it is inflated into a buffer that doubles. */
  private static final int BLOCK_COPIES = 3;

  /** That of xz's default level, with room to spare. */
  private static final int XZ_KIB = 10 * 1024;

  /** Parsing the schema is most of the work on a small file, and a table's files share theirs. */
  private static final Cache<String, Parsed> SCHEMAS =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(16).build();

  private static final int LONGEST_CACHED_SCHEMA = 8 * 1024;

  private record Parsed(Schema schema, long heapBytes, boolean hasFixed) {}

  final Schema schema;
  private final MemoryAccount memory = MemoryAccount.current();
  private final ByteBuffer in;
  private final String codec;
  private final byte[] sync;
  private long work;
  private long header;
  private long largestBlock;
  private long heldForBlock;
  private boolean hasFixed;

  /** Against Avro's rules, later releases of Iceberg's library put a length before such a value. */
  private boolean fixedHasLength;

  /**
   * This and all methods throw if the file is damaged, or would not fit the current account.
   *
   * @param work the most bytes and values that it may inflate to
   */
  AvroFile(byte[] file, long work) {
    this.work = work;
    in = ByteBuffer.wrap(file);
    checkArgument(
        Arrays.equals(bytes(in, DataFileConstants.MAGIC.length), DataFileConstants.MAGIC));
    Map<String, byte[]> metadata = new HashMap<>();
    for (long count = count(in); count > 0; count = count(in)) {
      for (; count > 0; count--) {
        metadata.put(new String(headerField(in), UTF_8), headerField(in));
      }
    }
    schema = schema(metadata.getOrDefault(DataFileConstants.SCHEMA, new byte[0]));
    codec =
        new String(metadata.getOrDefault(DataFileConstants.CODEC, "null".getBytes(UTF_8)), UTF_8);
    sync = bytes(in, DataFileConstants.SYNC_SIZE);
    if (hasFixed && metadata.containsKey("iceberg.schema")) {
      fixedHasLength = true;
      fixedHasLength = isWellFormed();
    }
  }

  private boolean isWellFormed() {
    int start = in.position();
    long allowed = work;
    try {
      forEachRecord(data -> skip(schema, data));
      return true;
    } catch (IOException | RuntimeException e) {
      if (e instanceof RuntimeException refusal && MemoryAccount.isRefusal(refusal)) {
        throw refusal;
      }
      return false;
    } finally {
      in.position(start);
      work = allowed;
    }
  }

  /** False if Iceberg's library would lose its place in the file. */
  boolean suitsLibrary() {
    return hasFixed == fixedHasLength;
  }

  int fixedSize(Schema type, ByteBuffer in) {
    checkArgument(!(fixedHasLength && isPlainFixed(type)) || number(in) == type.getFixedSize());
    return type.getFixedSize();
  }

  private static boolean isPlainFixed(Schema type) {
    return type.getType() == Schema.Type.FIXED && type.getProp("logicalType") == null;
  }

  /** What Avro's own reader holds beside the records, once all have been gone through. */
  long readerBytes() {
    return header + BLOCK_COPIES * largestBlock;
  }

  /** {@code reader} must take just one record from the buffer. What it charges stays charged. */
  void forEachRecord(Consumer<ByteBuffer> reader) throws IOException {
    while (in.hasRemaining()) {
      long records = number(in);
      try {
        ByteBuffer data = inflate(bytes(in, number(in)));
        checkArgument(records >= 0 && records <= data.remaining());
        for (; records > 0; records--) {
          reader.accept(data);
        }
        checkArgument(!data.hasRemaining());
      } finally {
        memory.release(heldForBlock);
        heldForBlock = 0;
      }
      // The reader takes a file that is cut off here for one that has ended.
      checkArgument(Arrays.equals(bytes(in, sync.length), sync));
    }
  }

  private byte[] headerField(ByteBuffer in) {
    long length = number(in);
    checkArgument(length >= 0 && length <= in.remaining());
    holdForHeader(128 + 4 * length);
    return bytes(in, length);
  }

  private void holdForHeader(long bytes) {
    memory.charge(bytes);
    header += bytes;
  }

  private Schema schema(byte[] json) {
    checkArgument(json.length <= LONGEST_SCHEMA);
    long before = header;
    holdForHeader((long) BYTES_PER_SCHEMA_BYTE * json.length);
    String text = new String(json, UTF_8);
    Parsed known = SCHEMAS.getIfPresent(text);
    if (known != null) {
      holdForHeader(before + known.heapBytes() - header);
      hasFixed = known.hasFixed();
      return known.schema();
    }
    Schema parsed =
        new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false).parse(text);
    expand(parsed, 0, 0);
    if (json.length <= LONGEST_CACHED_SCHEMA) {
      SCHEMAS.put(text, new Parsed(parsed, header - before, hasFixed));
    }
    return parsed;
  }

  /** As Iceberg does: a named type once for each use, and each field by its full name. */
  private void expand(Schema type, long nameLength, int depth) {
    checkArgument(depth <= DEEPEST_SCHEMA);
    holdForHeader(BYTES_PER_SCHEMA_PART + 16 * nameLength);
    // For these, Iceberg reads other bytes than the type has.
    String meaning = String.valueOf(type.getProp("logicalType"));
    checkArgument(
        !meaning.equals("variant") && (!meaning.equals("uuid") || type.getFixedSize() == 16));
    switch (type.getType()) {
      case RECORD ->
          type.getFields()
              .forEach(each -> expand(each.schema(), nameLength + each.name().length(), depth + 1));
      case UNION -> type.getTypes().forEach(each -> expand(each, nameLength, depth + 1));
      case ARRAY -> expand(type.getElementType(), nameLength, depth + 1);
      case MAP -> expand(type.getValueType(), nameLength, depth + 1);
      default -> hasFixed |= isPlainFixed(type);
    }
  }

  private ByteBuffer inflate(byte[] block) throws IOException {
    holdForBlock(block.length);
    var stored = new ByteArrayInputStream(block);
    byte[] data =
        switch (codec) {
          case DataFileConstants.NULL_CODEC -> block;
          case DataFileConstants.DEFLATE_CODEC -> deflated(stored);
          case DataFileConstants.ZSTANDARD_CODEC -> drain(new ZstdInputStreamNoFinalizer(stored));
          case DataFileConstants.SNAPPY_CODEC -> snappy(block);
          case DataFileConstants.BZIP2_CODEC -> drain(new BZip2CompressorInputStream(stored));
          case DataFileConstants.XZ_CODEC -> drain(new XZInputStream(stored, XZ_KIB));
          default -> throw new IllegalArgumentException("Unknown codec");
        };
    largestBlock = Math.max(largestBlock, (long) block.length + data.length);
    return ByteBuffer.wrap(data);
  }

  private byte[] deflated(InputStream stored) throws IOException {
    var inflater = new Inflater(true);
    try {
      return drain(new InflaterInputStream(stored, inflater));
    } finally {
      inflater.end();
    }
  }

  /** A checksum follows the data. */
  private byte[] snappy(byte[] block) throws IOException {
    checkArgument(block.length > Integer.BYTES);
    int length = Snappy.uncompressedLength(block, 0, block.length - Integer.BYTES);
    reserve(length);
    var data = new byte[length];
    Snappy.uncompress(block, 0, block.length - Integer.BYTES, data, 0);
    return data;
  }

  private byte[] drain(InputStream inflating) throws IOException {
    List<byte[]> pieces = new ArrayList<>();
    try (inflating) {
      byte[] piece;
      do {
        piece = inflating.readNBytes(PIECE_BYTES);
        reserve(piece.length);
        pieces.add(piece);
      } while (piece.length == PIECE_BYTES);
    }
    return Bytes.concat(pieces.toArray(byte[][]::new));
  }

  private void reserve(long inflated) {
    spend(inflated);
    holdForBlock(BLOCK_COPIES * inflated);
  }

  private void holdForBlock(long bytes) {
    memory.charge(bytes);
    heldForBlock += bytes;
  }

  void spend(long steps) {
    work -= steps;
    checkArgument(steps >= 0 && work >= 0);
  }

  /** Returns the heap that the value takes. */
  long skip(Schema type, ByteBuffer in) {
    spend(1);
    return switch (type.getType()) {
      case NULL -> 8;
      case BOOLEAN -> skip(in, 1);
      case FLOAT -> skip(in, Float.BYTES);
      case DOUBLE -> skip(in, Double.BYTES);
      case FIXED -> skip(in, fixedSize(type, in));
      case STRING, BYTES -> skip(in, number(in));
      case INT, LONG, ENUM -> {
        number(in);
        yield BYTES_PER_VALUE / 2;
      }
      case UNION -> skip(type.getTypes().get(Math.toIntExact(number(in))), in);
      case ARRAY, MAP -> skipItems(type, in);
      case RECORD -> {
        long bytes = BYTES_PER_VALUE;
        for (Schema.Field field : type.getFields()) {
          bytes += skip(field.schema(), in);
        }
        yield bytes;
      }
    };
  }

  private long skipItems(Schema type, ByteBuffer in) {
    boolean isMap = type.getType() == Schema.Type.MAP;
    long bytes = BYTES_PER_VALUE;
    for (long count = number(in); count != 0; count = number(in)) {
      // A negative count is followed by a length, which a reader that skips the items trusts.
      long end = count < 0 ? number(in) + in.position() : -1;
      checkArgument(-in.remaining() <= count && count <= in.remaining());
      for (long left = Math.abs(count); left > 0; left--) {
        bytes += isMap ? skip(in, number(in)) : 0;
        bytes += skip(isMap ? type.getValueType() : type.getElementType(), in);
      }
      checkArgument(count > 0 || end == in.position());
    }
    return bytes;
  }

  private static long skip(ByteBuffer in, long length) {
    checkArgument(length >= 0 && length <= in.remaining());
    in.position(in.position() + (int) length);
    return BYTES_PER_VALUE + 2 * length;
  }

  private static byte[] bytes(ByteBuffer in, long length) {
    checkArgument(length >= 0 && length <= in.remaining());
    var bytes = new byte[(int) length];
    in.get(bytes);
    return bytes;
  }

  /** That of a part of a list or map. */
  static long count(ByteBuffer in) {
    long count = number(in);
    if (count < 0) {
      number(in);
    }
    return Math.absExact(count);
  }

  static long number(ByteBuffer in) {
    long zigzag = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      byte next = in.get();
      zigzag |= (next & 0x7fL) << shift;
      if (next >= 0) {
        return (zigzag >>> 1) ^ -(zigzag & 1);
      }
    }
    throw new IllegalArgumentException("A number is too long");
  }
}
