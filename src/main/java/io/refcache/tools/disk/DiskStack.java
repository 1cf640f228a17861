package io.refcache.tools.disk;

import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/** A last-in, first-out stack. In its file, each item is followed by the position of its start. */
public final class DiskStack<T> {
  private final TempFiles files;
  private final Codec<T> codec;
  private final FileChannel file;
  private long end;

  public DiskStack(TempFiles files, Codec<T> codec) {
    this.files = files;
    this.codec = codec;
    this.file = files.create();
  }

  public void push(T item) {
    try {
      DataOutputStream out = TempFiles.output(file.position(end));
      codec.writer().write(out, item);
      out.writeLong(end);
      out.flush();
      end = file.position();
    } catch (IOException e) {
      throw files.failure(e);
    }
  }

  /** Removes the newest item; null if there is none. */
  public @Nullable T poll() {
    if (end == 0) {
      return null;
    }
    try {
      end = TempFiles.input(file.position(end - Long.BYTES)).readLong();
      return codec.reader().read(TempFiles.input(file.position(end)));
    } catch (IOException e) {
      throw files.failure(e);
    }
  }
}
