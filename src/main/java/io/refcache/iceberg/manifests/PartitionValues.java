package io.refcache.iceberg.manifests;

import java.nio.ByteBuffer;
import java.util.List;
import org.apache.iceberg.StructLike;
import org.jspecify.annotations.Nullable;

/** A file's partition, as a value. */
public record PartitionValues(List<@Nullable Object> values) implements StructLike {
  @Override
  public int size() {
    return values.size();
  }

  @Override
  public <T> @Nullable T get(int position, Class<T> type) {
    Object value = values.get(position);
    // Reading a buffer changes it.
    return type.cast(value instanceof ByteBuffer bytes ? bytes.duplicate() : value);
  }

  @Override
  public <T> void set(int position, T value) {
    throw new UnsupportedOperationException();
  }
}
