package io.refcache.cluster.peers;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import io.vertx.core.buffer.Buffer;
import java.security.MessageDigest;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One side of one call or channel. A message's tag covers its direction and its number, so none can
 * be changed, repeated or sent back. For one thread at a time.
 */
final class Seal {
  private static final int TAG_BYTES = 16;

  private final @Nullable HashFunction mac;
  private final boolean calling;
  private long sent;
  private long received;

  Seal(byte @Nullable [] key, boolean calling) {
    this.mac = key == null ? null : Hashing.hmacSha256(key);
    this.calling = calling;
  }

  /** With {@link EarlierPeers}, whose tags are empty. */
  static Seal none() {
    return new Seal(null, false);
  }

  /** For the next message to send. */
  byte[] tag(Buffer message) {
    return tag(calling, sent++, message);
  }

  /** For the next message that has arrived. */
  boolean verify(Buffer message, byte[] tag) {
    return MessageDigest.isEqual(tag, tag(!calling, received++, message));
  }

  /** Puts the tag at the end of a channel's message, which follows its length. */
  Buffer close(Buffer framed) {
    framed.appendBytes(tag(framed.slice(Integer.BYTES, framed.length())));
    return framed.setInt(0, framed.length() - Integer.BYTES);
  }

  /** A channel's message without its tag. Throws if that is wrong. */
  Buffer open(Buffer tagged) {
    int end = tagged.length() - (mac == null ? 0 : TAG_BYTES);
    if (end < 0 || !verify(tagged.slice(0, end), tagged.getBytes(end, tagged.length()))) {
      throw new IllegalArgumentException("a message does not prove the token");
    }
    return tagged.slice(0, end);
  }

  private byte[] tag(boolean fromCaller, long number, Buffer message) {
    if (mac == null) {
      return new byte[0];
    }
    var hasher = mac.newHasher().putBoolean(fromCaller).putLong(number);
    return Arrays.copyOf(hasher.putBytes(message.getBytes()).hash().asBytes(), TAG_BYTES);
  }
}
