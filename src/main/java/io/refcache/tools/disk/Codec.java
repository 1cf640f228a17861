package io.refcache.tools.disk;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** Writes an item, and reads just those bytes back. Only the same process ever reads them. */
public interface Codec<T> {
  void write(DataOutput out, T item) throws IOException;

  T read(DataInput in) throws IOException;

  static void writeBytes(DataOutput out, byte[] bytes) throws IOException {
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  static byte[] readBytes(DataInput in) throws IOException {
    var bytes = new byte[in.readInt()];
    in.readFully(bytes);
    return bytes;
  }
}
