package io.refcache.access.policy;

import io.refcache.model.RepositoryException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A built-in key, without its secret. Times are in milliseconds. */
public record Key(
    String name,
    List<String> roles,
    String hash,
    long createdAt,
    @Nullable Long expiresAt,
    List<Replaced> replaced) {
  private static final int MOST_REPLACED = 10;

  /** A secret from before a rotation, and when it stops working. */
  public record Replaced(String hash, long until) {}

  public Key(String name, Collection<String> roles, String hash, @Nullable Long expiresAt) {
    this(
        name,
        roles.stream().distinct().sorted().toList(),
        hash,
        System.currentTimeMillis(),
        expiresAt,
        List.of());
  }

  /** With no colon, which ends the name in a client's {@code credential}. */
  public static String parseName(String text) {
    if (!text.strip().matches("[A-Za-z0-9][\\w.@-]{0,99}")) {
      throw RepositoryException.badRequest(
          "A key's name has up to 100 letters, digits and . _ - @, and begins with a letter or digit.");
    }
    return KeySecrets.refuse(text.strip());
  }

  /** With a new secret. No earlier one works after {@code until}, or longer than it would have. */
  public Key rotated(String newHash, long until, @Nullable Long newExpiry) {
    long latest = Math.min(until, expiresAt == null ? Long.MAX_VALUE : expiresAt);
    List<Replaced> earlier =
        Stream.concat(replaced.stream(), Stream.of(new Replaced(hash, latest)))
            .map(each -> new Replaced(each.hash(), Math.min(each.until(), latest)))
            .filter(each -> each.until() > System.currentTimeMillis())
            .toList();
    if (earlier.size() > MOST_REPLACED) {
      throw RepositoryException.badRequest(
          "%d earlier secrets of this key still work. Wait for one to end, or rotate with no overlap."
              .formatted(MOST_REPLACED));
    }
    return new Key(name, roles, newHash, createdAt, newExpiry, earlier);
  }

  Stream<String> hashes() {
    return Stream.concat(Stream.of(hash), replaced.stream().map(Replaced::hash));
  }

  /** When the secret with this hash stops working. */
  Instant endOf(String secretHash) {
    return Instant.ofEpochMilli(
        replaced.stream()
            .filter(each -> each.hash().equals(secretHash))
            .mapToLong(Replaced::until)
            .reduce(expiresAt == null ? Long.MAX_VALUE : expiresAt, Math::min));
  }
}
