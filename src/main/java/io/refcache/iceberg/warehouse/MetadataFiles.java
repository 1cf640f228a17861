package io.refcache.iceberg.warehouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import io.refcache.cluster.cache.results.Memoizer;
import io.refcache.cluster.cache.results.Result;
import io.refcache.cluster.cache.results.ResultCache;
import io.refcache.cluster.cache.shared.SharedCache;
import io.refcache.cluster.cache.shared.SharedTier;
import io.refcache.model.Hash;
import io.refcache.support.MemoryAccount;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPOutputStream;
import org.apache.iceberg.exceptions.BadRequestException;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes the JSON of metadata files. A file that is written here has a digest of its
 * content in its name, so whoever may write to the table's directory cannot change it unnoticed.
 */
public final class MetadataFiles {
  private static final String ENDING = ".metadata.json";

  /** The digest is a UUID of version 8, which no engine makes. */
  private static final Pattern WITH_DIGEST =
      Pattern.compile(".*/\\d+-(\\w{8}-\\w{4}-8\\w{3}-\\w{4}-\\w{12})(\\.gz)?\\.metadata\\.json");

  private static final Pattern NUMBERED = Pattern.compile(".*/(\\d{1,9})-[^/]*");

  /** Also as Hadoop's tables and ClickHouse number their files. */
  private static final Pattern ANY_NUMBER = Pattern.compile(".*/v?(\\d{1,9})[-.][^/]*");

  /** Readers pass over a field that they do not know, as they must for those of later specs. */
  private static final String WRITER = ",\"refcache-writer\":\"%s\"}";

  public static final int WRITER_BYTES = WRITER.formatted(new UUID(0, 0)).length();
  private static final Pattern WITH_WRITER =
      Pattern.compile(
          ",\"refcache-writer\":\"(\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12})\"}$");

  private final Warehouses warehouses;
  private final SignsOfLife signs;
  private final int limit;
  private final Memoizer<byte[]> contents;
  private final @Nullable SharedCache shared;

  public MetadataFiles(
      Warehouses warehouses,
      SignsOfLife signs,
      int limit,
      ResultCache<Result> results,
      @Nullable SharedTier tier) {
    this.shared = tier == null ? null : tier.cache("metadata", 1);
    this.warehouses = warehouses;
    this.signs = signs;
    this.limit = limit;
    this.contents = new Memoizer<>(results, "METADATA_FILE", bytes -> bytes.length);
  }

  public static boolean isMetadata(String file) {
    return file.endsWith(ENDING) || file.endsWith(ENDING + ".gz");
  }

  /** Whether some Refcache, and no engine, has named the file. */
  public static boolean hasDigest(String file) {
    return WITH_DIGEST.matcher(file).matches();
  }

  /** Zero if the name has none. */
  public static long numberOf(String file) {
    Matcher numbered = ANY_NUMBER.matcher(file);
    return numbered.matches() ? Long.parseLong(numbered.group(1)) : 0;
  }

  /** A JSON object as it is stored: with the id of this process, by which gc knows it as ours. */
  public byte[] signed(ByteString json) {
    MemoryAccount.current().charge(json.size());
    ByteString ending = ByteString.copyFromUtf8(WRITER.formatted(signs.writer()));
    return json.substring(0, json.size() - 1).concat(ending).toByteArray();
  }

  /** Empty for the file of an engine, or of a release that did not sign. */
  public Optional<UUID> writerOf(String file) {
    if (!hasDigest(file)) {
      return Optional.empty();
    }
    byte[] json = read(file);
    int length = Math.min(json.length, WRITER_BYTES);
    Matcher writer = WITH_WRITER.matcher(new String(json, json.length - length, length, UTF_8));
    return writer.matches() ? Optional.of(UUID.fromString(writer.group(1))) : Optional.empty();
  }

  public byte[] read(String file) {
    // Only the digest makes a name stand for one content.
    return hasDigest(file) ? contents.get(file, () -> fetchShared(file)) : fetch(file);
  }

  private byte[] fetchShared(String file) {
    if (shared == null) {
      return fetch(file);
    }
    SharedCache.Visit visit = shared.begin();
    Hash name = sharedName(file);
    byte[] found =
        visit.findAll(List.of(name), (unused, json) -> requireUnchanged(file, json)).get(name);
    if (found != null && found.length <= limit) {
      MemoryAccount.current().charge(found.length);
      return found;
    }
    byte[] json = fetch(file);
    visit.offer(name, json.length, () -> json);
    return json;
  }

  private static Hash sharedName(String file) {
    return Hash.digest(file.getBytes(UTF_8));
  }

  private byte[] fetch(String file) {
    Location location = warehouses.require(file);
    if (!isMetadata(file)) {
      throw new UnreadableFileException(file, "does not have the name of one");
    }
    byte[] json =
        warehouses
            .of(file)
            .read(location, file.endsWith(".gz") || file.endsWith(".gz" + ENDING), limit);
    return requireUnchanged(file, json);
  }

  private static byte[] requireUnchanged(String file, byte[] json) {
    Matcher named = WITH_DIGEST.matcher(file);
    if (named.matches() && !named.group(1).equals(digest(json))) {
      throw new UnreadableFileException(file, "was changed after its commit");
    }
    return json;
  }

  /** The name for a table's next file, which is numbered as Iceberg's own catalogs do it. */
  public String name(String directory, @Nullable String previous, byte[] json, boolean gzip) {
    if (json.length > limit) {
      throw new BadRequestException(
          "The metadata would have %d bytes, which is more than refcache.limits.max-metadata-bytes. If snapshots fill it, remove some with 'refcache expire-snapshots --older-than'.",
          json.length);
    }
    Matcher numbered = NUMBERED.matcher(String.valueOf(previous));
    int number = numbered.matches() ? Integer.parseInt(numbered.group(1)) + 1 : 0;
    return String.format(
        Locale.ROOT,
        "%s/%05d-%s%s",
        Location.withoutLastSlash(directory),
        number,
        digest(json),
        (gzip ? ".gz" : "") + ENDING);
  }

  /** Writes {@code file} at the location that it has been resolved to. */
  public void write(String file, Location location, byte[] json) {
    warehouses.of(file).write(location, file.endsWith(".gz" + ENDING) ? compress(json) : json);
    contents.put(file, json);
    if (shared != null) {
      shared.begin().offer(sharedName(file), json.length, () -> json);
    }
  }

  private static byte[] compress(byte[] json) {
    var bytes = new ByteArrayOutputStream();
    try (var out = new GZIPOutputStream(bytes)) {
      out.write(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private static String digest(byte[] json) {
    ByteBuffer bytes = ByteBuffer.wrap(Hash.digest(json).toBytes());
    return new UUID(
            (bytes.getLong() & ~0xf000L) | 0x8000L, (bytes.getLong() >>> 2) | Long.MIN_VALUE)
        .toString();
  }
}
