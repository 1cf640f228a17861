package io.refcache.tools.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refcache.model.Hash;
import io.refcache.model.NamedTip;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;

/** Writes the bytes of an export. */
final class ExportWriter {
  private final MessageDigest checksum = Hash.newDigest();
  private final GZIPOutputStream compressed;
  private final DataOutputStream out;

  /** The caller closes {@code file}, after {@link #finish}. */
  ExportWriter(OutputStream file, Snapshot snapshot) throws IOException {
    compressed = new FastGzip(file);
    out =
        new DataOutputStream(
            new BufferedOutputStream(
                new DigestOutputStream(compressed, checksum), ExportFormat.BUFFER_BYTES));
    out.write(ExportFormat.SIGNATURE);
    out.writeInt(ExportFormat.VERSION);
    writeField(snapshot.defaultBranch().getBytes(UTF_8));
    writeField(snapshot.createdAt().toString().getBytes(UTF_8));
    snapshot.configs().forEach((type, document) -> write(ExportFormat.CONFIG, type, document));
    for (NamedTip ref : snapshot.refs()) {
      writeRecord(
          ExportFormat.REF,
          ref.name().getBytes(UTF_8),
          ref.type().name().getBytes(UTF_8),
          ref.tip().toBytes());
    }
  }

  /** A record whose fields are all text. */
  void write(int kind, String... fields) {
    writeRecord(kind, Stream.of(fields).map(text -> text.getBytes(UTF_8)).toArray(byte[][]::new));
  }

  void writeRecord(int kind, byte[]... fields) {
    try {
      out.writeByte(kind);
      for (byte[] field : fields) {
        writeField(field);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void finish() throws IOException {
    out.writeByte(ExportFormat.END);
    out.flush();
    compressed.write(checksum.digest());
    compressed.finish();
  }

  private void writeField(byte[] bytes) throws IOException {
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  /** Most bytes are hashes, which repeat nearby or not at all, so more effort gains little. */
  private static final class FastGzip extends GZIPOutputStream {
    FastGzip(OutputStream out) throws IOException {
      super(out, ExportFormat.BUFFER_BYTES);
      def.setLevel(Deflater.BEST_SPEED);
    }
  }
}
