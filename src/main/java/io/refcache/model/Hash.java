package io.refcache.model;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;

/** The id of a commit or of another stored object. */
public final class Hash implements Comparable<Hash> {
  /** The parent of every first commit. No object has this id. */
  public static final Hash EMPTY = digest("empty".getBytes(US_ASCII));

  private final byte[] bytes;
  private final int hashCode;

  private Hash(byte[] bytes) {
    this.bytes = bytes;
    this.hashCode = Arrays.hashCode(bytes);
  }

  public static Hash of(byte[] bytes) {
    return new Hash(bytes.clone());
  }

  /** Parses an even number of hexadecimal digits, in either case. */
  public static Hash parse(String hexadecimal) {
    return new Hash(HexFormat.of().parseHex(hexadecimal));
  }

  /** The SHA-256 of {@code content}. */
  public static Hash digest(byte[] content) {
    return new Hash(newDigest().digest(content));
  }

  /** For a SHA-256 of what comes in parts. */
  public static MessageDigest newDigest() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java platform has SHA-256", e);
    }
  }

  public byte[] toBytes() {
    return bytes.clone();
  }

  public boolean isEmpty() {
    return equals(EMPTY);
  }

  @Override
  public int compareTo(Hash other) {
    return Arrays.compareUnsigned(bytes, other.bytes);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Hash hash && Arrays.equals(bytes, hash.bytes);
  }

  @Override
  public int hashCode() {
    return hashCode;
  }

  @Override
  public String toString() {
    return HexFormat.of().formatHex(bytes);
  }

  /** As people are shown it. */
  public String abbreviated() {
    return toString().substring(0, 10);
  }
}
