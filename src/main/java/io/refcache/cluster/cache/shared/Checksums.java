package io.refcache.cluster.cache.shared;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;

/**
 * A value in Redis is a CRC-32C of its key and its content, and then the content. An id cannot
 * serve as the check: neither a response's name nor an imported commit's id is a digest of it.
 */
final class Checksums {
  static final int BYTES = Integer.BYTES;

  private Checksums() {}

  static byte[] add(String key, byte[] content) {
    return ByteBuffer.allocate(BYTES + content.length)
        .putInt(of(key, content))
        .put(content)
        .array();
  }

  /** The content of {@code value}; throws if it is damaged or was made for another key. */
  static byte[] verify(String key, byte[] value) {
    if (value.length >= BYTES) {
      byte[] content = Arrays.copyOfRange(value, BYTES, value.length);
      if (ByteBuffer.wrap(value).getInt() == of(key, content)) {
        return content;
      }
    }
    throw new IllegalStateException("its checksum is wrong");
  }

  private static int of(String key, byte[] content) {
    var checksum = new CRC32C();
    checksum.update(key.getBytes(UTF_8));
    checksum.update(content);
    return (int) checksum.getValue();
  }
}
