package io.refcache.iceberg.warehouse;

import io.refcache.support.MemoryAccount;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.apache.iceberg.inmemory.InMemoryOutputFile;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;

/** Files in memory for Iceberg's library, which charge the account of the thread that uses them. */
final class ChargedFiles {
  private ChargedFiles() {}

  /** Holds {@code heapBytes} for as long as a stream of it is open. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Input(String location, byte[] content, long heapBytes) implements InputFile {
    @Override
    public long getLength() {
      return content.length;
    }

    @Override
    public boolean exists() {
      return true;
    }

    @Override
    public SeekableInputStream newStream() {
      MemoryAccount memory = MemoryAccount.current();
      memory.charge(heapBytes);
      var in = new ByteArrayInputStream(content);
      return new SeekableInputStream() {
        private long held = heapBytes;

        @Override
        public long getPos() {
          return (long) content.length - in.available();
        }

        @Override
        public void seek(long position) throws IOException {
          in.reset();
          in.skipNBytes(position);
        }

        @Override
        public int read() {
          return in.read();
        }

        @Override
        public int read(byte[] into, int offset, int length) {
          return in.read(into, offset, length);
        }

        @Override
        public void close() {
          memory.release(held);
          held = 0;
        }
      };
    }
  }

  static final class Output extends InMemoryOutputFile {
    /** Its buffer doubles as it grows. */
    private static final long COPIES = 3;

    Output(String location) {
      super(location);
    }

    @Override
    public PositionOutputStream createOrOverwrite() {
      PositionOutputStream out = super.createOrOverwrite();
      return new PositionOutputStream() {
        @Override
        public long getPos() throws IOException {
          return out.getPos();
        }

        @Override
        public void write(int value) throws IOException {
          MemoryAccount.current().charge(COPIES);
          out.write(value);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
          MemoryAccount.current().charge(COPIES * length);
          out.write(bytes, offset, length);
        }

        @Override
        public void close() throws IOException {
          out.close();
        }
      };
    }
  }
}
