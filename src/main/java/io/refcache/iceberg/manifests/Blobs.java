package io.refcache.iceberg.manifests;

import io.refcache.support.MemoryAccount;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Paths and other bytes in one array, which holds the beginning that they share just once. */
final class Blobs implements Values {
  private final byte[] bytes;
  private final int shared;
  private final Numbers starts;
  private final Numbers lengths;

  private Blobs(byte[] bytes, int shared, Numbers starts, Numbers lengths) {
    this.bytes = bytes;
    this.shared = shared;
    this.starts = starts;
    this.lengths = lengths;
  }

  @Override
  public @Nullable ByteBuffer get(int row) {
    long length = lengths.at(row);
    if (length == Numbers.NONE) {
      return null;
    }
    var value = new byte[(int) length];
    System.arraycopy(bytes, 0, value, 0, shared);
    System.arraycopy(bytes, (int) starts.at(row), value, shared, value.length - shared);
    return ByteBuffer.wrap(value);
  }

  @Override
  public long heapBytes() {
    return 56 + bytes.length + starts.heapBytes() + lengths.heapBytes();
  }

  static final class Builder implements Values.Builder {
    private final Numbers.Builder lengths = new Numbers.Builder();
    private byte[] whole = {};
    private int size;
    private int count;
    private int shared;

    @Override
    public void set(int row, Object value) {
      var added = (ByteBuffer) value;
      int length = added.remaining();
      int end = Math.addExact(size, length);
      if (end > whole.length) {
        int grown = Math.max(end, 64 + size + size / 2);
        MemoryAccount.current().charge(grown - whole.length);
        whole = Arrays.copyOf(whole, grown);
      }
      added.get(added.position(), whole, size, length);
      int differsAt = Arrays.mismatch(whole, 0, count == 0 ? length : shared, whole, size, end);
      shared = differsAt < 0 ? length : differsAt;
      lengths.put(row, length);
      size = end;
      count++;
    }

    @Override
    public Blobs build(int rows) {
      Numbers known = lengths.build(rows);
      MemoryAccount.current().charge(size - (count - 1L) * shared);
      byte[] bytes = Arrays.copyOf(whole, size - (count - 1) * shared);
      var starts = new Numbers.Builder();
      for (int row = 0, from = 0, to = shared; row < rows; row++) {
        if (known.at(row) != Numbers.NONE) {
          int own = (int) known.at(row) - shared;
          starts.put(row, to);
          System.arraycopy(whole, from + shared, bytes, to, own);
          from += shared + own;
          to += own;
        }
      }
      return new Blobs(bytes, shared, starts.build(rows), known);
    }
  }
}
