package io.refcache.iceberg.warehouse;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Ints;
import io.refcache.support.MemoryAccount;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Reads some fields of a manifest or a manifest list, by their ids. Iceberg's reader takes longer
 * to set up than this does for a small file, and hides an entry's status and snapshot.
 *
 * <p>Whole numbers come as {@code Long}, text and bytes as {@code ByteBuffer}, a partition and
 * Iceberg's maps as a {@code Map} by id, and other lists as a {@code List}.
 */
final class AvroFields {
  /** The fields of an entry's file count as the entry's own. */
  private static final int DATA_FILE = 2;

  private interface Decoder {
    @Nullable Object read(ByteBuffer in);
  }

  private final AvroFile file;
  private final List<Integer> ids;
  private final IntPredicate keys;
  private final Set<Integer> found = new HashSet<>();
  private final Object[] values;
  private long itemsOfRecord;
  private long mostItems;

  /** Of maps, it reads just the entries with {@code keys}. */
  AvroFields(AvroFile file, List<Integer> ids, IntPredicate keys) {
    this.file = file;
    this.ids = ids;
    this.keys = keys;
    this.values = new Object[ids.size()];
  }

  /** The values are in the order of the ids, null where absent, and good only during the call. */
  void forEach(Consumer<Object[]> action) throws IOException {
    Decoder picker = picker(file.schema);
    checkArgument(!found.isEmpty());
    file.forEachRecord(
        data -> {
          Arrays.fill(values, null);
          itemsOfRecord = 0;
          picker.read(data);
          action.accept(values);
        });
  }

  private Decoder picker(Schema type) {
    // Some writers make required fields optional.
    if (type.isUnion()) {
      return union(type, this::picker);
    } else if (type.getType() != Schema.Type.RECORD) {
      return skipper(type);
    }
    Decoder[] fields = type.getFields().stream().map(this::picker).toArray(Decoder[]::new);
    return in -> {
      for (Decoder field : fields) {
        field.read(in);
      }
      return null;
    };
  }

  private Decoder picker(Schema.Field field) {
    int id = idOf(field);
    int slot = ids.indexOf(id);
    if (slot < 0) {
      return id == DATA_FILE ? picker(field.schema()) : skipper(field.schema());
    }
    checkArgument(found.add(id));
    Decoder decoder = decoder(field.schema());
    return in -> values[slot] = decoder.read(in);
  }

  private Decoder skipper(Schema type) {
    return in -> {
      file.skip(type, in);
      return null;
    };
  }

  private Decoder decoder(Schema type) {
    return switch (type.getType()) {
      case NULL -> in -> null;
      case BOOLEAN -> in -> in.get() != 0;
      case INT, LONG -> AvroFile::number;
      case FLOAT -> in -> Float.intBitsToFloat(Integer.reverseBytes(in.getInt()));
      case DOUBLE -> in -> Double.longBitsToDouble(Long.reverseBytes(in.getLong()));
      case STRING, BYTES -> in -> slice(in, AvroFile.number(in));
      case FIXED -> in -> slice(in, file.fixedSize(type, in));
      case UNION -> union(type, this::decoder);
      case RECORD -> struct(type);
      case ARRAY ->
          type.getElementType().getType() == Schema.Type.RECORD
              ? map(type.getElementType().getFields())
              : list(decoder(type.getElementType()));
      case ENUM, MAP -> throw new IllegalArgumentException("Iceberg has no such field");
    };
  }

  private static Decoder union(Schema type, Function<Schema, Decoder> branch) {
    Decoder[] branches = type.getTypes().stream().map(branch).toArray(Decoder[]::new);
    return in -> branches[Math.toIntExact(AvroFile.number(in))].read(in);
  }

  private Decoder struct(Schema type) {
    Integer[] fieldIds = type.getFields().stream().map(AvroFields::idOf).toArray(Integer[]::new);
    Decoder[] fields =
        type.getFields().stream().map(field -> decoder(field.schema())).toArray(Decoder[]::new);
    return in -> {
      file.spend(fields.length);
      Map<Integer, @Nullable Object> struct = new HashMap<>();
      for (int i = 0; i < fields.length; i++) {
        struct.put(fieldIds[i], fields[i].read(in));
      }
      return struct;
    };
  }

  private Decoder map(List<Schema.Field> pair) {
    checkArgument(pair.size() == 2 && pair.get(0).schema().getType() == Schema.Type.INT);
    Schema type = pair.get(1).schema();
    Decoder value = decoder(type);
    return in -> {
      Map<Integer, @Nullable Object> map = new HashMap<>();
      for (long left = items(in); left > 0; left = left > 1 ? left - 1 : items(in)) {
        int key = Math.toIntExact(AvroFile.number(in));
        if (keys.test(key)) {
          map.put(key, value.read(in));
        } else {
          file.skip(type, in);
        }
      }
      return map;
    };
  }

  private Decoder list(Decoder item) {
    return in -> {
      List<@Nullable Object> list = new ArrayList<>();
      for (long left = items(in); left > 0; left = left > 1 ? left - 1 : items(in)) {
        list.add(item.read(in));
      }
      return list;
    };
  }

  /** How many the next part of a list has. */
  private long items(ByteBuffer in) {
    long count = AvroFile.count(in);
    checkArgument(count <= in.remaining());
    file.spend(count);
    itemsOfRecord += count;
    if (itemsOfRecord > mostItems) {
      MemoryAccount.current().charge((itemsOfRecord - mostItems) * 2 * AvroFile.BYTES_PER_VALUE);
      mostItems = itemsOfRecord;
    }
    return count;
  }

  private static ByteBuffer slice(ByteBuffer in, long length) {
    checkArgument(length >= 0 && length <= in.remaining());
    ByteBuffer slice = in.slice(in.position(), (int) length);
    in.position(in.position() + (int) length);
    return slice;
  }

  private static int idOf(Schema.Field field) {
    return requireNonNullElse(Ints.tryParse(String.valueOf(field.getObjectProp("field-id"))), -1);
  }
}
