package io.refcache.access.policy;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All keys and grants, as they are stored. A change gives a new document, and one that is made
 * twice gives the same as once. A field of a later release is refused, since it might take rights
 * away.
 */
public record Document(
    List<Key> keys, List<Grant> grants, List<Branches> protectedBranches, List<Tie> ties) {
  /**
   * The namespace's tables lie in this warehouse, which takes no tables of namespaces without such
   * a tie.
   */
  public record Tie(Scope namespace, String warehouse) {}

  public static final Document EMPTY = new Document(List.of(), List.of(), List.of(), List.of());
  private static final ObjectMapper JSON = new ObjectMapper();

  public static Document parse(String text) {
    try {
      return text.isEmpty() ? EMPTY : JSON.readValue(text, Document.class);
    } catch (JsonProcessingException e) {
      throw new IllegalStateException("The stored keys and grants cannot be read", e);
    }
  }

  String text() {
    try {
      return JSON.writeValueAsString(this);
    } catch (JsonProcessingException e) {
      throw new IllegalStateException(e);
    }
  }

  public Optional<Key> key(String name) {
    return keys.stream().filter(key -> key.name().equals(name)).findAny();
  }

  /** Whether it holds more than keys. */
  public boolean limitsAnybody() {
    return !grants.isEmpty() || !protectedBranches.isEmpty() || !ties.isEmpty();
  }

  /** Takes the place of a key with that name. */
  public Document with(Key key) {
    return new Document(
        plus(withoutKey(key.name()).keys, List.of(key)), grants, protectedBranches, ties);
  }

  public Document withoutKey(String name) {
    return new Document(
        minus(keys, key -> key.name().equals(name)), grants, protectedBranches, ties);
  }

  public Document withGrants(List<Grant> more) {
    return new Document(keys, plus(grants, more), protectedBranches, ties);
  }

  public Document withoutGrants(Predicate<Grant> gone) {
    return new Document(keys, minus(grants, gone), protectedBranches, ties);
  }

  public Document protecting(Branches branches, boolean on) {
    return new Document(
        keys,
        grants,
        on
            ? plus(protectedBranches, List.of(branches))
            : minus(protectedBranches, branches::equals),
        ties);
  }

  /** Null unties it. */
  public Document tying(Scope namespace, @Nullable String warehouse) {
    List<Tie> wanted = warehouse == null ? List.of() : List.of(new Tie(namespace, warehouse));
    return new Document(
        keys,
        grants,
        protectedBranches,
        plus(
            minus(ties, tie -> tie.namespace().equals(namespace) && !wanted.contains(tie)),
            wanted));
  }

  private static <T> List<T> plus(List<T> some, List<T> more) {
    return Stream.concat(some.stream(), more.stream()).distinct().toList();
  }

  private static <T> List<T> minus(List<T> all, Predicate<T> gone) {
    return all.stream().filter(gone.negate()).toList();
  }
}
