package io.refcache.iceberg.manifests;

import io.refcache.support.MemoryAccount;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Whole numbers, each in as few bytes as their range needs, and in none if all are equal. */
final class Numbers implements Values {
  static final long NONE = Long.MIN_VALUE;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final long least;
  private final int width;

  /** For each row, 0 for none, and else one more than its distance from the least. */
  private final byte[] codes;

  private Numbers(long[] values, int rows) {
    long low = Long.MAX_VALUE;
    long high = NONE;
    boolean gaps = false;
    for (int row = 0; row < rows; row++) {
      gaps |= values[row] == NONE;
      low = values[row] == NONE ? low : Math.min(low, values[row]);
      high = Math.max(high, values[row]);
    }
    least = Math.min(low, high);
    width =
        high == NONE || (low == high && !gaps)
            ? 0
            : (Long.SIZE + 7 - Long.numberOfLeadingZeros(high - low + 1)) / 8;
    codes = new byte[width == 0 ? 0 : rows * width + Long.BYTES];
    for (int row = 0; row < rows && width > 0; row++) {
      WORDS.set(codes, row * width, values[row] == NONE ? 0 : values[row] - least + 1);
    }
  }

  long at(int row) {
    if (width == 0) {
      return least;
    }
    long code = (long) WORDS.get(codes, row * width) & (-1L >>> (Long.SIZE - 8 * width));
    return code == 0 ? NONE : least + code - 1;
  }

  @Override
  public @Nullable Long get(int row) {
    long value = at(row);
    return value == NONE ? null : value;
  }

  @Override
  public long heapBytes() {
    return 56L + codes.length;
  }

  static final class Builder implements Values.Builder {
    private long[] values = {};

    @Override
    public void set(int row, Object value) {
      put(row, (Long) value);
    }

    /** In any order. */
    void put(int row, long value) {
      growTo(row + 1);
      values[row] = value;
    }

    @Override
    public Numbers build(int rows) {
      growTo(rows);
      MemoryAccount.current().charge((long) Long.BYTES * rows);
      return new Numbers(values, rows);
    }

    private void growTo(int rows) {
      int before = values.length;
      if (rows > before) {
        int after = Math.max(rows, 16 + before + before / 2);
        MemoryAccount.current().charge((long) Long.BYTES * (after - before));
        values = Arrays.copyOf(values, after);
        Arrays.fill(values, before, after, NONE);
      }
    }
  }
}
