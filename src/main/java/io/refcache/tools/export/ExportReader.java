package io.refcache.tools.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refcache.model.DirectoryOwner;
import io.refcache.model.Hash;
import io.refcache.model.NamedTip;
import io.refcache.model.RefType;
import io.refcache.store.postgres.maintenance.ExportedRows;
import io.refcache.tools.MaintenanceException;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** Reads the bytes of an export. */
final class ExportReader {
  /** Takes the records that are too many to hold. */
  interface Visitor {
    void object(Hash id, byte[] bytes);

    default void header(int version, Instant createdAt) {}

    default void owner(DirectoryOwner owner) {}

    default void row(ExportedRows table, String json) {}

    default void horizon(long generation) {}

    default void formerMetadata(String file) {}
  }

  /** A damaged length must not exhaust the heap. */
  static final int LONGEST_FIELD = 64 << 20;

  private final MessageDigest checksum = Hash.newDigest();
  private final Path file;
  private final DataInputStream in;

  private ExportReader(Path file, InputStream bytes) throws IOException {
    this.file = file;
    var unpacked = new GZIPInputStream(bytes, ExportFormat.BUFFER_BYTES);
    this.in =
        new DataInputStream(
            new DigestInputStream(
                new BufferedInputStream(unpacked, ExportFormat.BUFFER_BYTES), checksum));
  }

  /** Hands over each record as it comes. Returns only if the whole file is right. */
  static Snapshot read(Path file, Visitor visitor) throws IOException {
    try (InputStream bytes = Files.newInputStream(file)) {
      return new ExportReader(file, bytes).read(visitor);
    } catch (EOFException e) {
      throw new MaintenanceException(file + " is cut off or damaged. No ref was changed.", e);
    } catch (ZipException | DateTimeException | NumberFormatException e) {
      throw damaged(file, String.valueOf(e.getMessage()));
    }
  }

  /** That of the repository, if the file begins as an export. */
  static Optional<Instant> createdAt(Path file) {
    try (InputStream bytes = Files.newInputStream(file)) {
      return Optional.of(new ExportReader(file, bytes).readHeader().createdAt());
    } catch (IOException | MaintenanceException | DateTimeException e) {
      return Optional.empty();
    }
  }

  static MaintenanceException damaged(Path file, String detail) {
    return new MaintenanceException(
        "%s is damaged, or is no Refcache export (%s). No ref was changed."
            .formatted(file, detail));
  }

  private Snapshot readHeader() throws IOException {
    if (!Arrays.equals(in.readNBytes(ExportFormat.SIGNATURE.length), ExportFormat.SIGNATURE)) {
      throw damaged(file, "wrong signature");
    }
    int version = in.readInt();
    if (version < ExportFormat.FIRST_VERSION || version > ExportFormat.VERSION) {
      throw new MaintenanceException(
          "%s has format version %d, which this release cannot read.".formatted(file, version));
    }
    return new Snapshot(version, text(), Instant.parse(text()), new HashMap<>(), new ArrayList<>());
  }

  private Snapshot read(Visitor visitor) throws IOException {
    Snapshot snapshot = readHeader();
    visitor.header(snapshot.version(), snapshot.createdAt());
    for (int kind = in.readUnsignedByte(); kind != ExportFormat.END; kind = in.readUnsignedByte()) {
      switch (kind) {
        case ExportFormat.CONFIG -> snapshot.configs().put(text(), text());
        case ExportFormat.REF -> snapshot.refs().add(ref());
        case ExportFormat.OBJECT -> visitor.object(Hash.of(field()), field());
        case ExportFormat.OWNER ->
            visitor.owner(
                new DirectoryOwner(
                    text(), parsed(UUID::fromString, "an owner with a wrong id"), text()));
        case ExportFormat.ROW ->
            visitor.row(parsed(ExportedRows::valueOf, "a row of an unknown table"), text());
        case ExportFormat.HORIZON -> visitor.horizon(Long.parseLong(text()));
        case ExportFormat.FORMER_METADATA -> visitor.formerMetadata(text());
        default -> throw damaged(file, "unknown record " + kind);
      }
    }
    byte[] computed = checksum.digest();
    // One byte more: nothing may follow, and gzip checks its own trailer at the end.
    if (!Arrays.equals(in.readNBytes(computed.length + 1), computed)) {
      throw damaged(file, "wrong checksum");
    }
    return snapshot;
  }

  private NamedTip ref() throws IOException {
    return new NamedTip(
        text(), parsed(RefType::valueOf, "a ref of an unknown type"), Hash.of(field()));
  }

  private <T> T parsed(Function<String, T> parser, String problem) throws IOException {
    try {
      return parser.apply(text());
    } catch (IllegalArgumentException e) {
      throw damaged(file, problem);
    }
  }

  private String text() throws IOException {
    return new String(field(), UTF_8);
  }

  private byte[] field() throws IOException {
    int length = in.readInt();
    if (length < 0 || length > LONGEST_FIELD) {
      throw damaged(file, "a field of " + length + " bytes");
    }
    // Takes memory only for the bytes that are there.
    byte[] bytes = in.readNBytes(length);
    if (bytes.length < length) {
      throw new EOFException();
    }
    return bytes;
  }
}
