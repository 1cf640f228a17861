package io.refcache.api.http;

import static com.google.protobuf.UnsafeByteOperations.unsafeWrap;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import io.refcache.cluster.cache.results.Result;
import io.refcache.model.Hash;
import io.refcache.support.MemoryAccount;
import io.refcache.support.MemoryBudget;
import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import java.security.MessageDigest;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.ContentKey;

/** A finished response: its bytes, plain and compressed, and its headers. Shared by threads. */
public final class Answer implements Result {
  public static final Answer NO_CONTENT =
      new Answer(204, ByteString.EMPTY, null, Map.of(), List.of());

  /** Below this, compressing saves less time on the wire than it takes. */
  private static final int COMPRESS_FROM_BYTES = 4096;

  private static final String CACHE_CONTROL = "Cache-Control";

  /** A larger body is not copied, and may share most of its bytes with a cached file. */
  private static final int MOST_COPIED_BYTES = 1 << 20;

  /** One encoding of the body. */
  static final class Encoded {
    private final @Nullable Buffer whole;
    private final ByteString large;
    private final int size;
    private final CharSequence length;
    private int recipients;

    Encoded(ByteString bytes) {
      this.size = bytes.size();
      this.whole = size > MOST_COPIED_BYTES ? null : Buffer.buffer(bytes.toByteArray());
      this.large = whole == null ? bytes : ByteString.EMPTY;
      this.length = HttpHeaders.createOptimized(Integer.toString(size));
    }

    int size() {
      return size;
    }

    Buffer slice(int start, int end) {
      return whole == null
          ? Buffer.buffer(large.substring(start, end).toByteArray())
          : end - start == size ? whole : whole.slice(start, end);
    }

    private ByteString first(int count) {
      return whole == null ? large.substring(0, count) : unsafeWrap(whole.getBytes(0, count));
    }

    CharSequence length() {
      return length;
    }

    /**
     * Charges the bytes for as long as any client is being sent them. Returns what ends this
     * client's part.
     */
    synchronized Runnable hold(MemoryBudget budget) {
      if (recipients == 0 && !budget.tryCharge(size, MemoryBudget.Priority.MEDIUM)) {
        throw MemoryBudget.exhausted();
      }
      recipients++;
      return () -> release(budget);
    }

    private synchronized void release(MemoryBudget budget) {
      if (--recipients == 0) {
        budget.release(size);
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
      ByteString body,
      @Nullable Hash identity,
      Map<String, String> headers,
      List<ContentKey> tables) {
    this.status = status;
    this.headers = headers;
    this.plain = new Encoded(body);
    // A large answer that is sent only once is there sooner without it.
    this.compressed =
        body.size() < COMPRESS_FROM_BYTES
                || headers.containsKey(CACHE_CONTROL)
                || (identity == null && body.size() > MOST_COPIED_BYTES)
            ? null
            : new Encoded(Gzip.compress(body));
    this.entityTag = identity == null ? null : entityTagOf(identity);
    this.tables = List.copyOf(tables);
  }

  /** A success that is neither a 304 nor refused for lack of memory: a write's. */
  public static Answer of(byte[] json) {
    return new Answer(200, unsafeWrap(json), null, Map.of(), List.of());
  }

  /** As {@link #of}, with the ETag that a read of the same body has. */
  public static Answer ofTagged(ByteString json) {
    return new Answer(
        200,
        json,
        null,
        Map.of(Exchange.ETAG.toString(), entityTagOf(digest(json)).toString()),
        List.of());
  }

  /** As {@link #of}, for a body with secrets. It is not compressed, and no proxy may keep it. */
  public static Answer ofSecret(ByteString json) {
    return new Answer(200, json, null, Map.of(CACHE_CONTROL, "no-store"), List.of());
  }

  public static Answer ofSecret(byte[] json) {
    return ofSecret(unsafeWrap(json));
  }

  /**
   * This answer to a read, with a secret ending from {@code offset} on, and an ETag that covers
   * both.
   */
  public Answer withSecret(int offset, byte[] ending, Hash endingDigest) {
    ByteString body = plain.first(offset).concat(unsafeWrap(ending));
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

  /** As {@link #ofRead}, for a body whose own bytes have been charged. */
  public static Answer ofRead(ByteString json) {
    MemoryAccount.current().charge(copyingBytes(json.size()));
    var answer = new Answer(200, json, digest(json), Map.of(), List.of());
    MemoryAccount.current().charge(answer.compressed == null ? 0 : answer.compressed.size);
    return answer;
  }

  /** What it takes to make an answer of that size from bytes that are there. */
  public static long copyingBytes(int size) {
    return 3L * Math.min(size, MOST_COPIED_BYTES);
  }

  private static Hash digest(ByteString json) {
    MessageDigest digest = Hash.newDigest();
    json.asReadOnlyByteBufferList().forEach(digest::update);
    return Hash.of(digest.digest());
  }

  /** As {@link #ofRead}, where the caller has charged the copies. */
  public static Answer ofChargedRead(byte[] json, List<ContentKey> tables) {
    return new Answer(200, unsafeWrap(json), Hash.digest(json), Map.of(), tables);
  }

  public static Answer ofError(Throwable failure, Protocol protocol, MultiMap requestHeaders) {
    ApiException error = protocol.translate(failure);
    return new Answer(
        error.status(),
        unsafeWrap(protocol.errorBody(error, requestHeaders)),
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
    return plain.first(plain.size).toByteArray();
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
    int bytes = 384 + (plain.whole == null ? plain.size / 2 * 3 : plain.size);
    if (compressed != null) {
      bytes += 192 + compressed.size;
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
