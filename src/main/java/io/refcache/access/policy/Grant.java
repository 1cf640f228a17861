package io.refcache.access.policy;

import com.google.common.base.Enums;
import io.refcache.model.RepositoryException;
import java.util.Locale;

/** What a role may do in a namespace. */
public record Grant(String role, Level level, Scope namespace, Branches branches) {
  /** Each includes those before it. */
  public enum Level {
    READ,
    WRITE,
    OWN;

    public static Level parse(String text) {
      return Enums.getIfPresent(Level.class, text.strip().toUpperCase(Locale.ROOT))
          .toJavaUtil()
          .orElseThrow(
              () ->
                  RepositoryException.badRequest(
                      "The level must be read, write or own, but is '%s'.".formatted(text)));
    }

    boolean includes(Level other) {
      return compareTo(other) >= 0;
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Whether it may give the same role something in the other's namespace. */
  public boolean overlaps(Grant other) {
    return role.equals(other.role) && namespace.meets(other.namespace);
  }

  /** Any text, since an issuer chooses the names of its roles. */
  public static String parseRole(String text) {
    String role = text.strip();
    if (!role.matches("[^\\p{C}]{1,200}")) {
      throw RepositoryException.badRequest("A role has 1 to 200 visible characters.");
    }
    return KeySecrets.refuse(role);
  }

  @Override
  public String toString() {
    return "%s %s to %s%s"
        .formatted(level, namespace, role, branches.equals(Branches.ALL) ? "" : " on " + branches);
  }
}
