package io.refcache.iceberg.warehouse;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.MoreCollectors;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.ObjLongConsumer;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Reads just which files a manifest list or a manifest holds. Setting up Iceberg's reader takes
 * longer than this does for a small file.
 */
final class NamedFiles {
  // The ids of fields in Iceberg's specification.
  private static final int STATUS = 0;
  private static final int DATA_FILE = 2;
  private static final int FILE_PATH = 100;
  private static final int FILE_SIZE = 104;
  private static final int MANIFEST_PATH = 500;
  private static final int MANIFEST_LENGTH = 501;

  private static final int DELETED = 2;
  private static final int LONGEST_PATH = 64 * 1024;

  private final AvroFile file;
  private final Schema.Field path;
  private final Schema.Field size;
  private final Schema.@Nullable Field status;
  private final Schema.@Nullable Field dataFile;
  private String lastPath = "";
  private long lastSize;
  private long lastStatus;

  NamedFiles(AvroFile file, boolean isList) {
    this.file = file;
    status = isList ? null : field(file.schema, STATUS);
    dataFile = isList ? null : field(file.schema, DATA_FILE);
    Schema holder = dataFile == null ? file.schema : dataFile.schema();
    // Some writers make required fields optional.
    holder =
        holder.isUnion()
            ? holder.getTypes().stream()
                .filter(type -> !type.isNullable())
                .findFirst()
                .orElseThrow()
            : holder;
    path = field(holder, isList ? MANIFEST_PATH : FILE_PATH);
    size = field(holder, isList ? MANIFEST_LENGTH : FILE_SIZE);
  }

  /** Each live file, and its size. */
  void forEach(ObjLongConsumer<String> action) throws IOException {
    file.forEachRecord(
        data -> {
          readFields(file.schema, data);
          if (lastStatus != DELETED) {
            action.accept(lastPath, lastSize);
          }
        });
  }

  @SuppressWarnings("ReferenceEquality") // Equal fields may be in several places.
  private void readFields(Schema record, ByteBuffer in) {
    for (Schema.Field field : record.getFields()) {
      if (field == path) {
        typeOf(field, in, Schema.Type.STRING, Schema.Type.BYTES);
        long length = AvroFile.number(in);
        checkArgument(length <= LONGEST_PATH);
        lastPath = new String(AvroFile.bytes(in, length), UTF_8);
      } else if (field == size) {
        lastSize = number(field, in);
      } else if (field == status) {
        lastStatus = number(field, in);
      } else if (field == dataFile) {
        Schema type = typeOf(field, in, Schema.Type.RECORD);
        checkArgument(type.getField(path.name()) == path);
        readFields(type, in);
      } else {
        file.skip(field.schema(), in);
      }
    }
  }

  private static long number(Schema.Field field, ByteBuffer in) {
    typeOf(field, in, Schema.Type.LONG, Schema.Type.INT);
    return AvroFile.number(in);
  }

  private static Schema typeOf(Schema.Field field, ByteBuffer in, Schema.Type... allowed) {
    Schema type = field.schema();
    type = type.isUnion() ? type.getTypes().get(Math.toIntExact(AvroFile.number(in))) : type;
    checkArgument(Arrays.asList(allowed).contains(type.getType()));
    return type;
  }

  /** Throws unless just one has the id. */
  private static Schema.Field field(Schema record, int id) {
    return record.getFields().stream()
        .filter(
            field -> String.valueOf(field.getObjectProp("field-id")).equals(Integer.toString(id)))
        .collect(MoreCollectors.onlyElement());
  }
}
