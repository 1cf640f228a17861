package io.refcache.tools.disk;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A first-in, first-out queue. It reads one file while it writes another, and swaps them when the
 * first is used up. So it takes at most twice the space of the most items that it has held at once.
 */
public final class DiskQueue<T> {
  private final TempFiles files;
  private final Codec<T> codec;
  private FileChannel front;
  private FileChannel back;
  private DataInputStream in;
  private DataOutputStream out;
  private long inFront;
  private long size;

  public DiskQueue(TempFiles files, Codec<T> codec) {
    this.files = files;
    this.codec = codec;
    this.front = files.create();
    this.back = files.create();
    this.in = TempFiles.input(front);
    this.out = TempFiles.output(back);
  }

  public void add(T item) {
    try {
      codec.writer().write(out, item);
      size++;
    } catch (IOException e) {
      throw files.failure(e);
    }
  }

  /** Removes the oldest item; null if there is none. */
  public @Nullable T poll() {
    if (size == 0) {
      return null;
    }
    try {
      if (inFront == 0) {
        swap();
      }
      inFront--;
      size--;
      return codec.reader().read(in);
    } catch (IOException e) {
      throw files.failure(e);
    }
  }

  /** Removes up to {@code most} items, oldest first. */
  public List<T> poll(int most) {
    var items = new ArrayList<T>();
    while (items.size() < most && size > 0) {
      items.add(poll());
    }
    return items;
  }

  public long size() {
    return size;
  }

  public boolean isEmpty() {
    return size == 0;
  }

  /** Gives back the space before all the other files are closed. */
  void delete() {
    files.delete(front);
    files.delete(back);
  }

  private void swap() throws IOException {
    out.flush();
    FileChannel written = back;
    back = front.position(0);
    front = written.position(0);
    in = TempFiles.input(front);
    out = TempFiles.output(back);
    inFront = size;
  }
}
