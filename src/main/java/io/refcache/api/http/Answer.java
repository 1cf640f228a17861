package io.refcache.api.http;

import io.refcache.cache.results.Result;
import io.refcache.model.Hash;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.ContentKey;

/** A finished response: its bytes, plain and compressed, and its headers. Shared by threads. */
public final class Answer implements Result {
  /** Below this, compressing saves less time on the wire than it takes. */
  private static final int COMPRESS_FROM_BYTES = 4096;

  /** One encoding of the body, and the number of clients to whom it is being sent in slices. */
  record Encoded(Buffer bytes, CharSequence length, AtomicInteger recipients) {
    Encoded(byte[] bytes) {
      this(
          Buffer.buffer(bytes),
          HttpHeaders.createOptimized(Integer.toString(bytes.length)),
          new AtomicInteger());
    }
  }

  private final int status;
  private final Encoded plain;
  private final @Nullable Encoded compressed;
  private final @Nullable CharSequence entityTag;
  private final List<ContentKey> tables;

  /**
   * Prepares a response.
   *
   * @param identity differs whenever the body does; null for a response without an ETag
   * @param tables the keys whose contents the body holds
   */
  public Answer(int status, byte[] body, @Nullable Hash identity, List<ContentKey> tables) {
    this.status = status;
    this.plain = new Encoded(body);
    this.compressed = body.length < COMPRESS_FROM_BYTES ? null : new Encoded(Gzip.compress(body));
    this.entityTag = identity == null ? null : entityTagOf(identity);
    this.tables = List.copyOf(tables);
  }

  public static Answer of(Object json) {
    return new Answer(200, Json.write(json), null, List.of());
  }

  /** Weak, because both encodings share it. */
  static CharSequence entityTagOf(Hash identity) {
    return HttpHeaders.createOptimized("W/\"" + identity.toString().substring(0, 32) + "\"");
  }

  public int status() {
    return status;
  }

  public List<ContentKey> tables() {
    return tables;
  }

  Encoded plain() {
    return plain;
  }

  @Nullable Encoded compressed() {
    return compressed;
  }

  @Nullable CharSequence entityTag() {
    return entityTag;
  }

  @Override
  public int heapBytes() {
    int bytes = 384 + plain.bytes().length();
    if (compressed != null) {
      bytes += 192 + compressed.bytes().length();
    }
    for (ContentKey table : tables) {
      bytes += 96;
      for (String element : table.getElements()) {
        bytes += 48 + 2 * element.length();
      }
    }
    return bytes;
  }
}
