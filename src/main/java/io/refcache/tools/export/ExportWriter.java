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
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;

/** Writes the bytes of an export. */
final class ExportWriter {
  private final MessageDigest checksum = ExportFormat.newChecksum();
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
    writeText(snapshot.defaultBranch());
    writeText(snapshot.createdAt().toString());
    for (var config : snapshot.configs().entrySet()) {
      out.writeByte(ExportFormat.CONFIG);
      writeText(config.getKey());
      writeText(config.getValue());
    }
    for (NamedTip ref : snapshot.refs()) {
      out.writeByte(ExportFormat.REF);
      writeText(ref.name());
      writeText(ref.type().name());
      writeField(ref.tip().toBytes());
    }
  }

  void write(Hash id, byte[] bytes) {
    try {
      out.writeByte(ExportFormat.OBJECT);
      writeField(id.toBytes());
      writeField(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A record whose fields are all text. */
  void write(int kind, String... fields) {
    try {
      out.writeByte(kind);
      for (String field : fields) {
        writeText(field);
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

  private void writeText(String text) throws IOException {
    writeField(text.getBytes(UTF_8));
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
