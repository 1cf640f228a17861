package io.refcache.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refcache.cluster.cache.results.Result;
import io.refcache.model.Hash;
import io.refcache.support.MemoryAccount;
import io.refcache.support.MemoryBudget;
import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.ContentKey;

/** A finished response: its bytes, plain and compressed, and its headers. Shared by threads. */
public final class Answer implements Result {
  public static final Answer NO_CONTENT = new Answer(204, new byte[0], null, Map.of(), List.of());

  /** Below this, compressing saves less time on the wire than it takes. */
  private static final int COMPRESS_FROM_BYTES = 4096;

  private static final String CACHE_CONTROL = "Cache-Control";

  /** One encoding of the body. */
  static final class Encoded {
    private final Buffer bytes;
    private final CharSequence length;
    private int recipients;

    Encoded(byte[] bytes) {
      this.bytes = Buffer.buffer(bytes);
      this.length = HttpHeaders.createOptimized(Integer.toString(bytes.length));
    }

    Buffer bytes() {
      return bytes;
    }

    CharSequence length() {
      return length;
    }

    /**
     * Charges the bytes for as long as any client is being sent them. Returns what ends this
     * client's part.
     */
    synchronized Runnable hold(MemoryBudget budget) {
      if (recipients == 0 && !budget.tryCharge(bytes.length(), MemoryBudget.Priority.MEDIUM)) {
        throw MemoryBudget.exhausted();
      }
      recipients++;
      return () -> release(budget);
    }

    private synchronized void release(MemoryBudget budget) {
      if (--recipients == 0) {
        budget.release(bytes.length());
      }
    }
  }

  private final int status;
  private final Encoded plain;
  private final @Nullable Encoded compressed;
  private final @Nullable CharSequence entityTag;
  private final Map<String, String> headers;
  private final List<ContentKey> tables;

  private Answer(
      int status,
      byte[] body,
      @Nullable Hash identity,
      Map<String, String> headers,
      List<ContentKey> tables) {
    this.status = status;
    this.headers = headers;
    this.plain = new Encoded(body);
    this.compressed =
        body.length < COMPRESS_FROM_BYTES || headers.containsKey(CACHE_CONTROL)
            ? null
            : new Encoded(Gzip.compress(body));
    this.entityTag = identity == null ? null : entityTagOf(identity);
    this.tables = List.copyOf(tables);
  }

  /** A success that is neither a 304 nor refused for lack of memory: a write's. */
  public static Answer of(byte[] json) {
    return new Answer(200, json, null, Map.of(), List.of());
  }

  /** As {@link #of}, with the ETag that a read of the same body has. */
  public static Answer ofTagged(byte[] json) {
    return new Answer(
        200,
        json,
        null,
        Map.of(Exchange.ETAG.toString(), entityTagOf(Hash.digest(json)).toString()),
        List.of());
  }

  /** As {@link #of}, for a body with secrets. It is not compressed, and no proxy may keep it. */
  public static Answer ofSecret(byte[] json) {
    return new Answer(200, json, null, Map.of(CACHE_CONTROL, "no-store"), List.of());
  }

  /**
   * This answer to a read, with a secret ending from {@code offset} on, and an ETag that covers
   * both.
   */
  public Answer withSecret(int offset, byte[] ending, Hash endingDigest) {
    var body = new byte[offset + ending.length];
    plain.bytes().getBytes(0, offset, body);
    System.arraycopy(ending, 0, body, offset, ending.length);
    Hash identity = Hash.digest((String.valueOf(entityTag) + endingDigest).getBytes(UTF_8));
    return new Answer(200, body, identity, Map.of(CACHE_CONTROL, "no-store"), tables);
  }

  /**
   * The answer to a read, whose ETag follows from its body. Its copies are charged to the current
   * memory account.
   *
   * @param tables the keys whose contents the body holds
   */
  public static Answer ofRead(byte[] json, List<ContentKey> tables) {
    MemoryAccount.current().charge(3L * json.length);
    return ofChargedRead(json, tables);
  }

  /** As {@link #ofRead}, where the caller has charged the copies. */
  public static Answer ofChargedRead(byte[] json, List<ContentKey> tables) {
    return new Answer(200, json, Hash.digest(json), Map.of(), tables);
  }

  public static Answer ofError(Throwable failure, Protocol protocol, MultiMap requestHeaders) {
    ApiException error = protocol.translate(failure);
    return new Answer(
        error.status(),
        protocol.errorBody(error, requestHeaders),
        null,
        error.headers(),
        List.of());
  }

  /** Weak, because both encodings share it. */
  static CharSequence entityTagOf(Hash identity) {
    return HttpHeaders.createOptimized("W/\"" + identity.toString().substring(0, 32) + "\"");
  }

  public int status() {
    return status;
  }

  public Map<String, String> headers() {
    return headers;
  }

  public byte[] body() {
    return plain.bytes().getBytes();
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
