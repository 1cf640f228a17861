package io.refcache.iceberg.manifests;

import org.jspecify.annotations.Nullable;

/** One field of all rows, where a row is a live file of a manifest. */
interface Values {
  /** Null if the row has none. It shares no memory with these. */
  @Nullable Object get(int row);

  long heapBytes();

  /** Charges the current account as it grows. */
  interface Builder {
    /** Rows must come in their order. Throws for a value of another kind. */
    void set(int row, Object value);

    Values build(int rows);
  }
}
