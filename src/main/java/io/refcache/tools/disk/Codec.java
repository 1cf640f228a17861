package io.refcache.tools.disk;

import io.refcache.model.Hash;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** Writes an item, and reads just those bytes back. Only the same process ever reads them. */
public record Codec<T>(Writer<T> writer, Reader<T> reader) {
  public interface Writer<T> {
    void write(DataOutput out, T item) throws IOException;
  }

  public interface Reader<T> {
    T read(DataInput in) throws IOException;
  }

  public static void writeBytes(DataOutput out, byte[] bytes) throws IOException {
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  public static byte[] readBytes(DataInput in) throws IOException {
    var bytes = new byte[in.readInt()];
    in.readFully(bytes);
    return bytes;
  }

  public static Hash readHash(DataInput in) throws IOException {
    return Hash.of(readBytes(in));
  }
}
