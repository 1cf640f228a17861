package io.refcache.access.policy;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import io.refcache.model.RepositoryException;
import java.util.ArrayList;
import java.util.List;
import org.projectnessie.model.ContentKey;

/** A namespace with all that lies below it. With no elements, it is the whole catalog. */
public record Scope(@JsonValue List<String> elements) {
  public static final Scope ALL = new Scope(List.of());

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public Scope {
    elements = List.copyOf(elements);
  }

  public static Scope of(ContentKey key) {
    return new Scope(key.getElements());
  }

  /** As people type it: {@code sales.eu}, or {@code *} for all. */
  public static Scope parse(String text) {
    // Whoever writes sales.* means what sales covers anyway.
    String name = text.strip().replaceFirst("^([^.].*)\\.\\*$", "$1");
    if (name.equals("*")) {
      return ALL;
    }
    Scope scope;
    try {
      scope = of(ContentKey.fromPathString(name));
    } catch (IllegalArgumentException | IllegalStateException e) {
      throw RepositoryException.badRequest(
          "'%s' is no namespace: %s".formatted(text, e.getMessage()));
    }
    // Nessie's model reads much that is more likely a slip, such as "." for all.
    if (!scope.toString().equals(name) || name.matches("(?s).*\\p{Cs}.*")) {
      throw RepositoryException.badRequest(
          "'%s' is no namespace. Write one whole name, such as sales.eu, or * for all."
              .formatted(text));
    }
    return scope;
  }

  public boolean contains(Scope other) {
    return other.elements.size() >= elements.size()
        && other.elements.subList(0, elements.size()).equals(elements);
  }

  public boolean meets(Scope other) {
    return contains(other) || other.contains(this);
  }

  /** Those that contain this one, from itself outwards. */
  List<Scope> outwards() {
    List<Scope> all = new ArrayList<>(elements.size() + 1);
    for (int length = elements.size(); length >= 0; length--) {
      all.add(new Scope(elements.subList(0, length)));
    }
    return all;
  }

  @Override
  public String toString() {
    String name = elements.isEmpty() ? "" : ContentKey.of(elements).toCanonicalString();
    // Nessie's escaped form, which begins with a dot, says that such a name is meant.
    boolean looksLikeASlip = !name.startsWith(".") && name.matches("(?s).*([*,]|\\s\\.|\\.\\s).*");
    return name.isEmpty() ? "*" : looksLikeASlip ? "." + name.replace("*", "**") : name;
  }
}
