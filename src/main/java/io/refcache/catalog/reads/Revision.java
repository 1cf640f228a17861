package io.refcache.catalog.reads;

import static io.refcache.model.RepositoryException.badRequest;

import io.refcache.model.Hash;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Detached;
import org.projectnessie.model.Validation;

/**
 * A commit as a client names it. Parsing does no I/O, and refuses bad syntax with a {@code
 * RepositoryException}.
 *
 * @param name null if detached
 * @param start null to start at the tip of {@code name}
 */
public record Revision(@Nullable String name, @Nullable Hash start, List<Step> steps) {
  private static final int MAX_NAME_LENGTH = 500;
  private static final int MAX_STEPS = 100;

  /** A move from one commit to an older one. */
  public sealed interface Step {}

  /** {@code ~N}. */
  public record Ancestor(long distance) implements Step {}

  /** {@code ^N}; 2 is the merged parent. */
  public record Parent(long position) implements Step {}

  /** {@code *T}. */
  public record AsOf(Instant time) implements Step {}

  /** Parses {@code name}, {@code name@hash}, {@code @hash} or {@code -}, and any steps after it. */
  public static Revision parse(String text, String defaultBranch) {
    int end = 0;
    while (end < text.length() && text.charAt(end) != '@' && !isStep(text.charAt(end))) {
      end++;
    }
    String rest = text.substring(text.startsWith("@", end) ? end + 1 : end);
    if (end == 0 && rest.isEmpty()) {
      throw badRequest(Validation.REF_NAME_PATH_MESSAGE);
    }
    return of(text.substring(0, end), rest, defaultBranch);
  }

  /** From the two fields of a body. A null or empty name, or {@code DETACHED}, means detached. */
  public static Revision of(@Nullable String name, @Nullable String hash, String defaultBranch) {
    String refName = null;
    if (name != null && !name.isEmpty() && !name.equals(Detached.REF_NAME)) {
      refName = name.equals("-") ? defaultBranch : checkName(name);
    }
    if (hash == null || hash.isEmpty()) {
      return new Revision(refName, null, List.of());
    }
    int end = nextStep(hash, 0);
    try {
      Hash start = end == 0 ? null : Hash.parse(Validation.validateHash(hash.substring(0, end)));
      var steps = new ArrayList<Step>();
      while (end < hash.length()) {
        if (steps.size() == MAX_STEPS) {
          throw badRequest("A hash takes at most " + MAX_STEPS + " relative steps.");
        }
        int begin = end;
        end = nextStep(hash, begin + 1);
        steps.add(step(hash.charAt(begin), hash.substring(begin + 1, end)));
      }
      return new Revision(refName, start, List.copyOf(steps));
    } catch (IllegalArgumentException | DateTimeException e) {
      throw badRequest(Validation.HASH_OR_RELATIVE_COMMIT_SPEC_MESSAGE + " - but was: " + hash);
    }
  }

  /** The name under which access rules and messages see it. */
  public String nameOrDetached() {
    return name == null ? Detached.REF_NAME : name;
  }

  /** Whether this is just the tip of a ref. */
  public boolean isPlainName() {
    return name != null && start == null && steps.isEmpty();
  }

  /** Writes name their commits in a way that does not depend on when they arrive. */
  public Hash requireStart(String role) {
    if (start == null) {
      throw badRequest(
          role + (steps.isEmpty() ? " must be provided." : " must contain a starting commit ID."));
    }
    return start;
  }

  public static String checkName(String name) {
    // The length comes first, because the pattern recurses once for each character.
    if (name.length() > MAX_NAME_LENGTH) {
      throw badRequest("A reference name has at most " + MAX_NAME_LENGTH + " characters.");
    }
    if (name.equals("-") || !Validation.isValidReferenceName(name)) {
      throw badRequest(Validation.REF_NAME_MESSAGE + " - but was: " + name);
    }
    return name;
  }

  private static Step step(char kind, String argument) {
    if (kind == '*') {
      return new AsOf(
          argument.endsWith("Z")
              ? Instant.parse(argument)
              : Instant.ofEpochMilli(Long.parseLong(argument)));
    }
    long number = Long.parseLong(argument);
    if (number < 1) {
      throw badRequest("The number after '" + kind + "' must be 1 or more.");
    }
    return kind == '~' ? new Ancestor(number) : new Parent(number);
  }

  private static int nextStep(String text, int from) {
    int position = from;
    while (position < text.length() && !isStep(text.charAt(position))) {
      position++;
    }
    return position;
  }

  private static boolean isStep(char character) {
    return character == '~' || character == '^' || character == '*';
  }
}
