package io.refcache.iceberg.manifests;

import io.refcache.support.MemoryAccount;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Some fields of all rows. One that no row has takes no room. */
final class Columns {
  private final Map<Field, Values> fields;

  private Columns(Map<Field, Values> fields) {
    this.fields = fields;
  }

  @Nullable Object get(Field field, int row) {
    Values values = fields.get(field);
    return values == null ? null : values.get(row);
  }

  /** {@link Numbers#NONE} if the row has none. */
  long number(Field field, int row) {
    return fields.get(field) instanceof Numbers numbers ? numbers.at(row) : Numbers.NONE;
  }

  Map<Field, Object> row(int row) {
    Map<Field, Object> values = new EnumMap<>(Field.class);
    for (Field field : fields.keySet()) {
      Object value = get(field, row);
      if (value != null) {
        values.put(field, value);
      }
    }
    return values;
  }

  long heapBytes() {
    return 200 + fields.values().stream().mapToLong(Values::heapBytes).sum();
  }

  static final class Builder {
    private final Map<Field, Values.Builder> fields = new EnumMap<>(Field.class);

    Builder() {
      MemoryAccount.current().charge(1024);
    }

    void set(Field field, int row, @Nullable Object value) {
      if (value != null) {
        fields.computeIfAbsent(field, absent -> absent.builder.get()).set(row, value);
      }
    }

    Columns build(int rows) {
      Map<Field, Values> built = new EnumMap<>(Field.class);
      fields.forEach((field, values) -> built.put(field, values.build(rows)));
      return new Columns(built);
    }
  }
}
