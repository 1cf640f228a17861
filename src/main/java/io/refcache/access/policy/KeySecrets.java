package io.refcache.access.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import com.google.common.primitives.Bytes;
import io.refcache.model.Hash;
import io.refcache.model.RepositoryException;
import java.security.GeneralSecurityException;
import java.security.ProviderException;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Optional;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * The texts of keys, and of the tokens that stand in for them. A key is random, so one round of
 * SHA-256 protects it. A token is its key and an expiry, sealed under the key's hash: any node
 * opens it, its bearer cannot change it, and the stored hash alone makes none.
 */
public final class KeySecrets {
  public static final String KEY_PREFIX = "refcache_key_";
  public static final String TOKEN_PREFIX = "refcache_token_";
  private static final int NONCE_BYTES = 12;
  private static final SecureRandom RANDOM = new SecureRandom();

  /** What a token holds. */
  record Sealed(String key, Instant expiry) {}

  private KeySecrets() {}

  public static String newKey() {
    return KEY_PREFIX + HexFormat.of().formatHex(random(32));
  }

  public static String hashOf(String key) {
    return Hash.digest(key.getBytes(UTF_8)).toString();
  }

  /** For a name, which is stored and shown as it is. */
  static String refuse(String name) {
    if (name.contains(KEY_PREFIX) || name.contains(TOKEN_PREFIX)) {
      throw RepositoryException.badRequest("That is a key's secret, where a name belongs.");
    }
    return name;
  }

  /** Finds a key by the start of its hash, which is all that a token shows of that. */
  static String idOf(String hash) {
    return hash.substring(0, 16);
  }

  static String idInToken(String token) {
    return Strings.padEnd(token, 64, ' ')
        .substring(TOKEN_PREFIX.length(), TOKEN_PREFIX.length() + 16);
  }

  static String seal(Sealed content) {
    String hash = hashOf(content.key());
    byte[] nonce = random(NONCE_BYTES);
    try {
      byte[] sealed =
          cipher(Cipher.ENCRYPT_MODE, hash, nonce)
              .doFinal((content.expiry().toEpochMilli() + " " + content.key()).getBytes(UTF_8));
      return TOKEN_PREFIX
          + idOf(hash)
          + Base64.getUrlEncoder().withoutPadding().encodeToString(Bytes.concat(nonce, sealed));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Empty if the token was not sealed under this hash. */
  static Optional<Sealed> open(String token, String hash) {
    try {
      byte[] bytes =
          Base64.getUrlDecoder().decode(token.substring((TOKEN_PREFIX + idOf(hash)).length()));
      byte[] plain =
          cipher(Cipher.DECRYPT_MODE, hash, Arrays.copyOf(bytes, NONCE_BYTES))
              .doFinal(bytes, NONCE_BYTES, bytes.length - NONCE_BYTES);
      String[] parts = new String(plain, UTF_8).split(" ", 2);
      return Optional.of(
          new Sealed(parts[parts.length - 1], Instant.ofEpochMilli(Long.parseLong(parts[0]))));
    } catch (GeneralSecurityException | IllegalArgumentException | ProviderException e) {
      return Optional.empty();
    }
  }

  private static Cipher cipher(int mode, String hash, byte[] nonce)
      throws GeneralSecurityException {
    var cipher = Cipher.getInstance("AES/GCM/NoPadding");
    byte[] secret = Hash.digest(("token " + hash).getBytes(UTF_8)).toBytes();
    cipher.init(mode, new SecretKeySpec(secret, "AES"), new GCMParameterSpec(128, nonce));
    return cipher;
  }

  private static byte[] random(int length) {
    var bytes = new byte[length];
    RANDOM.nextBytes(bytes);
    return bytes;
  }
}
