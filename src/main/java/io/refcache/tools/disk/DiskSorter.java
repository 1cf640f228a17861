package io.refcache.tools.disk;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;

/**
 * An external merge sort, for small items. Runs are merged as soon as two are equally long, which
 * keeps the number of open files logarithmic.
 */
public final class DiskSorter<T> {
  static final int ITEMS_PER_RUN = 16_384;

  private final TempFiles files;
  private final Codec<T> codec;
  private final Comparator<? super T> order;
  private final List<T> unsorted = new ArrayList<>();

  /** The shortest is on top. */
  private final Deque<DiskQueue<T>> runs = new ArrayDeque<>();

  public DiskSorter(TempFiles files, Codec<T> codec, Comparator<? super T> order) {
    this.files = files;
    this.codec = codec;
    this.order = order;
  }

  public void add(T item) {
    unsorted.add(item);
    if (unsorted.size() == ITEMS_PER_RUN) {
      DiskQueue<T> run = writeRun();
      while (!runs.isEmpty() && runs.element().size() <= run.size()) {
        run = merge(runs.pop(), run);
      }
      runs.push(run);
    }
  }

  /** Moves all items to a queue, lowest first. Equal ones stay in the order in which they came. */
  public DiskQueue<T> sorted() {
    DiskQueue<T> all = writeRun();
    while (!runs.isEmpty()) {
      all = merge(runs.pop(), all);
    }
    return all;
  }

  private DiskQueue<T> writeRun() {
    var run = new DiskQueue<>(files, codec);
    unsorted.sort(order);
    unsorted.forEach(run::add);
    unsorted.clear();
    return run;
  }

  private DiskQueue<T> merge(DiskQueue<T> earlier, DiskQueue<T> later) {
    var merged = new DiskQueue<>(files, codec);
    T left = earlier.poll();
    T right = later.poll();
    while (left != null || right != null) {
      if (left != null && (right == null || order.compare(left, right) <= 0)) {
        merged.add(left);
        left = earlier.poll();
      } else if (right != null) {
        merged.add(right);
        right = later.poll();
      }
    }
    earlier.delete();
    later.delete();
    return merged;
  }
}
