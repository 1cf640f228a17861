package io.refcache.iceberg.manifests;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import io.refcache.support.MemoryAccount;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.NaNUtil;
import org.jspecify.annotations.Nullable;

/**
 * The statistics of one column, or the values of one partition field, with an index that finds the
 * rows whose range a filter may touch.
 *
 * <p>The index is an interval tree. It has the rows in the order of their lower bounds, halves them
 * again and again, and knows the highest upper bound of each half. So it works also where files
 * were written in no order.
 */
public final class Ranges {
  private static final int LEAF_ROWS = 8;

  final Columns values;
  private final @Nullable Type type;
  private final Field lower;
  private final Field upper;
  private final int rows;

  /** The rows that have no usable bounds. */
  private final BitSet unknown = new BitSet();

  private final int indexed;
  private final Numbers order;
  private final Numbers highest;

  private record Bounded(int row, Object lower, Object upper) {}

  /** Without a type, it has no index. */
  Ranges(Columns values, int rows, @Nullable Type type, Field lower, Field upper) {
    this.values = values;
    this.type = type;
    this.lower = lower;
    this.upper = upper;
    this.rows = rows;
    try (var sorting = MemoryAccount.current().scope()) {
      List<Bounded> sorted = bounded();
      indexed = sorted.size();
      var rowAt = new Numbers.Builder();
      var tree = new Numbers.Builder();
      if (indexed > 0) {
        Comparator<Object> comparator = Comparators.forType(requireNonNull(type).asPrimitiveType());
        sorted.sort(Comparator.comparing(Bounded::lower, comparator));
        IntStream.range(0, indexed).forEach(at -> rowAt.put(at, sorted.get(at).row()));
        plant(tree, 1, sorted, Comparator.comparing(Bounded::upper, comparator));
      }
      order = rowAt.build(indexed);
      highest = tree.build(2 + 4 * indexed / LEAF_ROWS);
    }
  }

  private List<Bounded> bounded() {
    MemoryAccount.current().charge(type == null ? 0 : 200L * rows + 2 * values.heapBytes());
    List<Bounded> bounded = new ArrayList<>();
    for (int row = 0; row < rows; row++) {
      long nulls = values.number(Field.NULLS, row);
      if (nulls != Numbers.NONE && nulls == values.number(Field.VALUES, row)) {
        continue;
      }
      Object from = usable(lower, row);
      Object to = usable(upper, row);
      if (from == null || to == null) {
        unknown.set(row);
      } else {
        bounded.add(new Bounded(row, from, to));
      }
    }
    return bounded;
  }

  private @Nullable Object usable(Field bound, int row) {
    try {
      Object value = type == null ? null : value(bound, row);
      return value == null || NaNUtil.isNaN(value) ? null : value;
    } catch (RuntimeException notOfTheType) {
      return null;
    }
  }

  private static Bounded plant(
      Numbers.Builder tree, int node, List<Bounded> some, Comparator<Bounded> byUpper) {
    int half = some.size() / 2;
    Bounded top =
        Collections.max(
            some.size() <= LEAF_ROWS
                ? some
                : List.of(
                    plant(tree, 2 * node, some.subList(0, half), byUpper),
                    plant(tree, 2 * node + 1, some.subList(half, some.size()), byUpper)),
            byUpper);
    tree.put(node, top.row());
    return top;
  }

  @Nullable Object value(Field bound, int row) {
    return Conversions.fromByteBuffer(type, (ByteBuffer) values.get(bound, row));
  }

  /**
   * At least the rows with a value that is wanted.
   *
   * @param touches is given a lower and an upper bound, and must hold for each range that includes
   *     one for which it does
   */
  public BitSet touching(BiPredicate<Object, Object> touches) {
    var found = (BitSet) unknown.clone();
    if (indexed > 0) {
      search(1, 0, indexed, touches, found);
    }
    return found;
  }

  private void search(
      int node, int from, int to, BiPredicate<Object, Object> touches, BitSet found) {
    if (!touches.test(value(lower, (int) order.at(from)), value(upper, (int) highest.at(node)))) {
      return;
    }
    if (to - from > LEAF_ROWS) {
      int middle = from + (to - from) / 2;
      search(2 * node, from, middle, touches, found);
      search(2 * node + 1, middle, to, touches, found);
      return;
    }
    for (int at = from; at < to; at++) {
      int row = (int) order.at(at);
      Object least = value(lower, row);
      if (touches.test(least, lower == upper ? least : value(upper, row))) {
        found.set(row);
      }
    }
  }

  /** The rows that may have a null. */
  public BitSet withNulls() {
    var found = new BitSet();
    for (int row = 0; row < rows; row++) {
      if (values.number(Field.NULLS, row) != 0) {
        found.set(row);
      }
    }
    return found;
  }

  int heapBytes() {
    return Ints.saturatedCast(
        120 + values.heapBytes() + order.heapBytes() + highest.heapBytes() + unknown.size() / 8);
  }
}
