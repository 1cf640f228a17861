package io.refcache.iceberg.manifests;

import com.google.common.primitives.Longs;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Short lists of whole numbers, one after another. */
record NumberLists(Numbers starts, Numbers lengths, Numbers items) implements Values {
  @Override
  public @Nullable List<Long> get(int row) {
    if (starts.at(row) == Numbers.NONE) {
      return null;
    }
    var list = new long[(int) lengths.at(row)];
    int start = (int) starts.at(row);
    Arrays.setAll(list, i -> items.at(start + i));
    return Longs.asList(list);
  }

  @Override
  public long heapBytes() {
    return 24 + starts.heapBytes() + lengths.heapBytes() + items.heapBytes();
  }

  static final class Builder implements Values.Builder {
    private final Numbers.Builder starts = new Numbers.Builder();
    private final Numbers.Builder lengths = new Numbers.Builder();
    private final Numbers.Builder items = new Numbers.Builder();
    private int count;

    @Override
    public void set(int row, Object value) {
      var list = (List<?>) value;
      starts.put(row, count);
      lengths.put(row, list.size());
      list.forEach(item -> items.set(count++, item));
    }

    @Override
    public NumberLists build(int rows) {
      return new NumberLists(starts.build(rows), lengths.build(rows), items.build(count));
    }
  }
}
