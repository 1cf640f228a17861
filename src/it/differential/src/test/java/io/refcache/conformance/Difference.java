package io.refcache.conformance;

import java.util.List;
import java.util.stream.Stream;

/**
 * A request that got two different answers, both given in Nessie's hashes and ids.
 *
 * @param write the step's own request, where {@code request} looks at what that left behind
 * @param written Nessie's answer to {@code write}
 */
record Difference(
    String step,
    Request request,
    Answer nessie,
    Answer refcache,
    List<String> places,
    Request write,
    Answer written) {
  /** What differences with one cause are likely to share. */
  String symptom() {
    String subject =
        request.kind().equals("odd request")
            ? request.toString().replaceAll("[0-9a-f]{64}|odd[0-9]+", "_")
            : request.kind();
    return "%s: %d and %d, at %s".formatted(subject, nessie.status(), refcache.status(), places);
  }

  boolean statuses(int theirs, int ours) {
    return nessie.status() == theirs && refcache.status() == ours;
  }

  /** Whether the answers differ nowhere but at or below the given places. */
  boolean isOnlyAt(String... allowed) {
    return places.stream()
        .allMatch(
            place ->
                Stream.of(allowed)
                    .anyMatch(
                        top ->
                            place.equals(top) || (!top.isEmpty() && place.startsWith(top + "/"))));
  }

  boolean nessieSays(String fragment) {
    return nessie.body().path("message").asText().contains(fragment);
  }

  @Override
  public String toString() {
    return "%s: %s%n  Nessie:   %s%n  Refcache: %s".formatted(step, request, nessie, refcache);
  }
}
