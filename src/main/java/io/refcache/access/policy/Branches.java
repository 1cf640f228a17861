package io.refcache.access.policy;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import io.refcache.model.RepositoryException;
import org.projectnessie.model.Detached;

/** The name of a branch or tag, in which one {@code *} may stand for any text. */
public record Branches(@JsonValue String pattern) {
  public static final Branches ALL = new Branches("*");

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public Branches {}

  public static Branches parse(String text) {
    String pattern = text.strip();
    if (pattern.length() > 255
        || !pattern.matches("\\*[\\w./-]*|[A-Za-z][\\w./-]*(\\*[\\w./-]*)?")
        || pattern.equals(Detached.REF_NAME)) {
      throw RepositoryException.badRequest(
          "'%s' is no name of a branch. One * in it may stand for any text.".formatted(text));
    }
    return new Branches(pattern);
  }

  boolean hasStar() {
    return pattern.contains("*");
  }

  /** Whether it has a star, and yet leaves out some branches. */
  public boolean namesSome() {
    return hasStar() && !equals(ALL);
  }

  /** A bare hash may be of any branch, so only {@link #ALL} matches it. */
  public boolean matches(String ref) {
    int star = pattern.indexOf('*');
    if (star < 0 || ref.equals(Detached.REF_NAME)) {
      return pattern.equals(ref) || equals(ALL);
    }
    int after = pattern.length() - star - 1;
    return ref.length() >= star + after
        && ref.regionMatches(0, pattern, 0, star)
        && ref.regionMatches(ref.length() - after, pattern, star + 1, after);
  }

  /** The other's star matches no character of this one, and so must lie within this one's star. */
  boolean contains(Branches other) {
    return matches(other.pattern);
  }

  @Override
  public String toString() {
    return pattern;
  }
}
