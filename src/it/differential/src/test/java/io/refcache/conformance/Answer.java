package io.refcache.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** A status and a body. The pages of a listing are joined into one body. */
record Answer(int status, JsonNode body) {
  private static final Set<String> TIMES =
      Set.of(
          "commitTime",
          "authorTime",
          "repositoryCreationTimestamp",
          "oldestPossibleCommitTimestamp");

  /** Lists whose order the API leaves open. */
  private static final Set<String> UNORDERED =
      Set.of(
          "addedContents",
          "conflicts",
          "contents",
          "details",
          "namespaces",
          "operations",
          "references");

  /** This answer without what two correct servers may say differently. */
  Answer normalised() {
    JsonNode copy = body.deepCopy();
    normalise(copy);
    return new Answer(status, copy);
  }

  /**
   * The conflicts in an error or a merge result, without their messages. KEY_CONFLICT is left out:
   * it is what Nessie calls the other keys of a merge that failed. So is API v1's NONE.
   */
  List<JsonNode> conflicts() {
    return normalised().body().findParents("conflictType").stream()
        .filter(conflict -> !conflict.path("conflictType").asText().matches("KEY_CONFLICT|NONE"))
        .toList();
  }

  /** Whether two answers to a write agree on what became of it. */
  boolean hasOutcomeOf(Answer other) {
    return status == other.status && body.path("wasApplied").equals(other.body.path("wasApplied"));
  }

  private static void normalise(JsonNode node) {
    node.forEach(Answer::normalise);
    if (!(node instanceof ObjectNode object)) {
      return;
    }
    if (object.has("errorCode") || object.has("conflictType")) {
      object.remove(List.of("message", "reason"));
    }
    if (object
        .path("message")
        .asText()
        .matches("(?i)(create|update|change|delete|drop) .*namespace .*")) {
      object.put("message", "the server's words for a call of API v1");
    }
    // Clients read an absent field, a null and an empty collection alike.
    object.removeIf(value -> value.isNull() || (value.isContainerNode() && value.isEmpty()));
    TIMES.stream().filter(object::has).forEach(name -> object.put(name, "a time"));
    for (String name : UNORDERED) {
      if (object.get(name) instanceof ArrayNode array) {
        var sorted = array.valueStream().sorted(Comparator.comparing(Answer::sortKey)).toList();
        array.removeAll().addAll(sorted);
      }
    }
  }

  private static String sortKey(JsonNode item) {
    return item.path("key").toString()
        + item.path("name")
        + item.path("elements")
        + item.path("conflictType")
        + item.path("type");
  }

  @Override
  public String toString() {
    return status + " " + body;
  }
}
