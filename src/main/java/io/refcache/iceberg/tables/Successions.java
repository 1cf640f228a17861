package io.refcache.iceberg.tables;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import io.refcache.model.ValueUpdate;
import io.refcache.store.SharedValues;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * A commit's note of the files that its metadata file names beyond those of the one before. With
 * it, gc need not read each of a busy table's files, which differ by one snapshot.
 *
 * <p>Any writer can set a commit's properties, and a false note would cost files. So all parts are
 * hashed with a secret of the repository.
 */
public final class Successions {
  public static final String PROPERTY = "refcache.adds";

  private static final String SECRET = ValueUpdate.PREFIX + "gc/secret";

  /** Fewer do not make it worth a note. */
  private static final int LEAST_SNAPSHOTS = 16;

  private static final int MOST_ADDED = 8;

  /** Both by {@link Secret#idOf}. */
  public record Note(long before, List<Long> added) {}

  /** Hashes with the repository's secret. */
  public static final class Secret {
    private final HashFunction mac;

    private Secret(String text) {
      mac = Hashing.hmacSha256(text.getBytes(UTF_8));
    }

    public long idOf(String file) {
      return mac.hashString(file, UTF_8).asLong();
    }

    /** Empty unless a node has written it for this metadata file. */
    public Optional<Note> read(String text, String file) {
      if (!text.matches("[\\w-]{22,120}") || text.length() % 4 == 1) {
        return Optional.empty();
      }
      LongBuffer numbers = ByteBuffer.wrap(Base64.getUrlDecoder().decode(text)).asLongBuffer();
      var note =
          new Note(
              numbers.get(1), IntStream.range(2, numbers.limit()).mapToObj(numbers::get).toList());
      return Optional.of(note).filter(unused -> write(note, file).equals(text));
    }

    private String write(Note note, String file) {
      ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES * (2 + note.added().size()));
      bytes.putLong(idOf("\0" + note.before() + note.added() + file)).putLong(note.before());
      note.added().forEach(bytes::putLong);
      return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes.array());
    }
  }

  private final SharedValues values;

  public Successions(SharedValues values) {
    this.values = values;
  }

  /** Empty until the first note is written. */
  public Optional<Secret> secret() {
    return Optional.of(values.get(SECRET)).filter(text -> !text.isEmpty()).map(Secret::new);
  }

  /** Null if gc is to read the file. */
  <M> @Nullable String noteOn(Stored<M> before, Stored<M> after) {
    if (!(after.metadata() instanceof TableMetadata table)
        || table.snapshots().size() < LEAST_SNAPSHOTS
        || !table.encryptionKeys().isEmpty()) {
      return null;
    }
    Set<String> added = after.format().addedFiles(before.metadata(), after.metadata());
    if (added.size() > MOST_ADDED) {
      return null;
    }
    Secret secret =
        secret()
            .orElseGet(
                () ->
                    new Secret(
                        values.update(
                            SECRET, text -> text.isEmpty() ? UUID.randomUUID().toString() : text)));
    var note =
        new Note(
            secret.idOf(requireNonNull(before.file())), added.stream().map(secret::idOf).toList());
    return secret.write(note, requireNonNull(after.file()));
  }
}
