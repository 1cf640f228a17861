package io.refcache.api.http;

import io.refcache.support.MemoryAccount;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * A queue of bytes that is charged to a memory account as it grows, and is never copied to grow.
 */
public final class ChargedBuffer extends OutputStream {
  private static final int FIRST_SEGMENT_BYTES = 512;

  private final MemoryAccount memory;
  private final Deque<ByteBuffer> segments = new ArrayDeque<>(4);
  private long size;

  public ChargedBuffer(MemoryAccount memory) {
    this.memory = memory;
  }

  public long size() {
    return size;
  }

  @Override
  public void write(int value) {
    room(1).put((byte) value);
    size++;
  }

  @Override
  public void write(byte[] bytes) {
    write(bytes, 0, bytes.length);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    for (int done = 0; done < length; ) {
      ByteBuffer segment = room(length - done);
      int count = Math.min(segment.remaining(), length - done);
      segment.put(bytes, offset + done, count);
      done += count;
      size += count;
    }
  }

  /** Moves the oldest bytes, a piece's worth at most, to {@code out}. There must be some. */
  void drainPiece(OutputStream out) throws IOException {
    ByteBuffer segment = remove();
    out.write(segment.array(), segment.arrayOffset(), segment.position());
  }

  /** Empties this into one array, which is charged in its place. */
  public byte[] drain() {
    memory.charge(size);
    var all = ByteBuffer.allocate(Math.toIntExact(size));
    while (!segments.isEmpty()) {
      all.put(remove().flip());
    }
    return all.array();
  }

  void clear() {
    while (!segments.isEmpty()) {
      remove();
    }
  }

  private ByteBuffer remove() {
    ByteBuffer segment = segments.remove();
    size -= segment.position();
    memory.release(segment.capacity());
    return segment;
  }

  private ByteBuffer room(int wanted) {
    if (segments.isEmpty() || !segments.getLast().hasRemaining()) {
      int capacity =
          (int)
              Math.min(
                  BodyWriter.PIECE_BYTES, Math.max(FIRST_SEGMENT_BYTES, Math.max(size, wanted)));
      memory.charge(capacity);
      segments.add(ByteBuffer.allocate(capacity));
    }
    return segments.getLast();
  }
}
