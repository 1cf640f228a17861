package io.refcache.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * The differences that docs/reference/compatibility.md lists, each with a narrow test that
 * recognises it.
 */
enum Deliberate {
  UNKNOWN_ROUTE,
  UNREADABLE_PARAMETER,
  FAILING_FILTER,
  FILTER_ON_WHAT_IS_NOT_FETCHED,
  LENIENT_SYNTAX,
  CHAINED_STEPS,
  REVERSED_KEY_RANGE,
  UNKNOWN_LIMIT_HASH,
  LAST_PAGE_OF_A_HISTORY,
  EMPTY_BRANCH,
  UPDATE_TO_ANOTHER_TYPE,
  DROP_AND_CREATE_AS_ANOTHER_TYPE,
  PARENT_THAT_IS_NO_NAMESPACE,
  NEW_KEY_IN_A_DELETED_NAMESPACE,
  UNCHANGED_ON_A_DELETED_KEY,
  NAMESPACE_MADE_ANEW,
  TABLE_FORCED_OVER_A_NAMESPACE,
  UNRELATED_HISTORIES,
  MERGE_OF_THE_EMPTY_HASH,
  MERGE_THAT_CHANGES_NOTHING,
  SEVERAL_MERGE_BASES,
  FALSE_CONFLICTS,
  LIST_OF_CONFLICTS,
  KEYS_IN_DETAILS,
  DROP_IN_A_TRANSPLANT,
  RESULT_OF_A_MERGE,
  OPERATIONS_OF_A_MERGE,
  MERGE_THAT_NESSIE_CANNOT_DO,
  UNUSED_KEY_MODE,
  CHOICE_OF_A_SIDE,
  TABLE_UNDER_TWO_NAMES,
  DRY_RUN,
  DEFAULT_MERGE_MESSAGE,
  NAMESPACE_CALL_ON_A_TAG;

  static Optional<Deliberate> explaining(Difference difference, Server nessie) {
    var facts = new Facts(difference, nessie);
    return Arrays.stream(values()).filter(reason -> reason.explains(difference, facts)).findFirst();
  }

  /** The first cell of its row in the manual, in lower case. */
  String title() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  private boolean explains(Difference found, Facts facts) {
    String path = found.request().path();
    String kind = found.request().kind();
    JsonNode theirs = found.nessie().body();
    JsonNode ours = found.refcache().body();
    boolean merges = found.write().path().matches(".*/(merge|transplant)");
    boolean effectsDiffer =
        merges
            && (kind.startsWith("entries after")
                || (bothSucceed(theirs, ours) && found.places().contains("/wasApplied")));
    return switch (this) {
      case UNKNOWN_ROUTE -> theirs.isEmpty() && found.isOnlyAt("") && ours.has("errorCode");
      case UNREADABLE_PARAMETER ->
          kind.equals("odd request")
              && found.refcache().status() == 400
              && (theirs.isEmpty() || path.matches("trees/DETACHED(/entries)?|.*max-records=-1"));
      case FAILING_FILTER ->
          (found.statuses(500, 400) && path.contains("filter="))
              || (found.statuses(500, 200)
                  && path.contains("refMeta")
                  && found.nessieSays("null_type"));
      case FILTER_ON_WHAT_IS_NOT_FETCHED ->
          found.statuses(200, 200)
              && !path.contains("fetch=ALL")
              && path.matches(
                  "trees\\?.*filter=(refMeta|commit).*|.*/history\\?.*filter=operations.*")
              && theirs.path("references").isEmpty()
              && theirs.path("logEntries").isEmpty();
      case LENIENT_SYNTAX ->
          found.statuses(400, 200) && path.matches(".*(:00Z/entries|type=Branch)");
      case CHAINED_STEPS -> found.statuses(200, 200) && path.contains("~1~1");
      case REVERSED_KEY_RANGE ->
          found.statuses(400, 200)
              && found.nessieSays("'to' must be greater")
              && ours.path("entries").isEmpty()
              && ours.path("diffs").isEmpty();
      case UNKNOWN_LIMIT_HASH ->
          found.statuses(200, 404) && path.contains("limit-hash=" + Choices.UNKNOWN_HASH);
      case LAST_PAGE_OF_A_HISTORY ->
          found.isOnlyAt("/logEntries")
              && path.contains("max-records=")
              && facts.nessieLostTheLimitCommit();
      case EMPTY_BRANCH ->
          path.contains("fetch=ALL")
              && found.statuses(200, 200)
              && withoutMetadataOfEmptyRefs(found.refcache())
                  .equals(found.nessie().normalised().body());
      case UPDATE_TO_ANOTHER_TYPE ->
          kind.equals("commit") && found.refcache().status() == 409 && facts.putsAnotherType(true);
      case DROP_AND_CREATE_AS_ANOTHER_TYPE ->
          found.write().kind().equals("commit")
              && found.refcache().status() == 200
              && facts.putsAnotherType(false);
      case NEW_KEY_IN_A_DELETED_NAMESPACE ->
          kind.equals("commit") && found.statuses(200, 409) && facts.deletesEachAbsentNamespace();
      case UNCHANGED_ON_A_DELETED_KEY ->
          kind.equals("commit") && facts.onlyUnchangedAbsentKeysDiffer();
      case PARENT_THAT_IS_NO_NAMESPACE ->
          kind.equals("commit")
              && found.statuses(409, 409)
              && namespaceConflictsAlike(found.nessie())
                  .equals(namespaceConflictsAlike(found.refcache()));
      case NAMESPACE_MADE_ANEW ->
          kind.equals("commit")
              && found.statuses(409, 200)
              && facts.putsEachNamespaceThatIsNotEmpty();
      case TABLE_FORCED_OVER_A_NAMESPACE ->
          merges
              && theirs.path("wasApplied").asBoolean()
              && !ours.path("wasSuccessful").asBoolean()
              && facts.nessieLeftKeysUnderATable();
      case UNRELATED_HISTORIES ->
          found.nessieSays("No common ancestor") && found.refcache().status() < 500;
      case MERGE_OF_THE_EMPTY_HASH ->
          path.endsWith("/merge")
              && ours.path("wasSuccessful").asBoolean()
              && !ours.path("wasApplied").asBoolean()
              && facts.sourceIsEmpty();
      case MERGE_THAT_CHANGES_NOTHING ->
          kind.equals("merge")
              && bothSucceed(theirs, ours)
              && ours.path("wasApplied").asBoolean()
              && !theirs.path("wasApplied").asBoolean()
              && !facts.merge().changesContents()
              && facts.refcacheMergedRightly();
      case SEVERAL_MERGE_BASES ->
          found.write().kind().equals("merge")
              && (found.written().status() == 200 || ours.has("effectiveTargetHash"))
              && facts.merge().bases().size() > 1
              && (found.refcache().status() == 409
                  ? facts.merge().isConflicted()
                  : facts.refcacheMergedRightly());
      case FALSE_CONFLICTS ->
          merges
              && !found.nessie().conflicts().isEmpty()
              && ours.path("wasSuccessful").asBoolean()
              && facts.refcacheMergedRightly();
      case LIST_OF_CONFLICTS ->
          merges
              && !found.refcache().conflicts().isEmpty()
              && ((found.isOnlyAt("/errorDetails/conflicts", "/details")
                      && found.nessie().conflicts().containsAll(found.refcache().conflicts()))
                  || (found.nessie().status() == 409
                      && found.nessie().conflicts().stream()
                          .allMatch(
                              conflict ->
                                  conflict.get("conflictType").asText().contains("NAMESPACE"))));
      case KEYS_IN_DETAILS -> found.isOnlyAt("/details") && bothSucceed(theirs, ours);
      case DROP_IN_A_TRANSPLANT ->
          effectsDiffer
              && found.write().kind().equals("transplant")
              && found.write().body().contains("DROP")
              && facts.refcacheMergedRightly();
      case RESULT_OF_A_MERGE -> effectsDiffer && facts.refcacheMergedRightly();
      case OPERATIONS_OF_A_MERGE ->
          merges
              && kind.startsWith("history after")
              && found.places().stream()
                  .anyMatch(place -> place.matches("/logEntries(/../operations)?"))
              && theirs.findValues("key").size() + theirs.path("logEntries").size()
                  > ours.findValues("key").size() + ours.path("logEntries").size();
      case MERGE_THAT_NESSIE_CANNOT_DO ->
          merges
              && (found.nessie().status() == 500 || found.nessieSays("Duplicate content ID"))
              && (!found.refcache().conflicts().isEmpty() || facts.refcacheMergedRightly());
      case UNUSED_KEY_MODE ->
          kind.equals("merge") && found.statuses(200, 400) && facts.merge().hasUnusedKeyMode();
      case CHOICE_OF_A_SIDE ->
          merges
              && found.write().body().matches(".*\"(FORCE|DROP)\".*")
              && (facts.refcacheRefusedAStaleChoice()
                  || (kind.startsWith("entries after") && facts.refcacheKeptHalfARename()));
      case TABLE_UNDER_TWO_NAMES ->
          merges
              && facts.nessieGaveAContentTwoKeys()
              && (kind.startsWith("entries after")
                  ? !Facts.hasAnIdTwice(History.byKey(found.refcache()).values())
                  : ours.path("message").asText().contains("cannot have two names"));
      case NAMESPACE_CALL_ON_A_TAG ->
          kind.endsWith(" namespace")
              && found.nessie().status() >= 400
              && ours.path("message").asText().contains("is a tag");
      case DRY_RUN ->
          found.isOnlyAt("/resultantTargetHash")
              && found.request().body().contains("isDryRun")
              && !ours.hasNonNull("resultantTargetHash");
      case DEFAULT_MERGE_MESSAGE ->
          kind.equals("history after merge")
              && found.isOnlyAt("/logEntries/[]/commitMeta/message")
              && withoutLastHash(theirs).startsWith("Merged ")
              && withoutLastHash(theirs).equals(withoutLastHash(ours));
    };
  }

  private static boolean bothSucceed(JsonNode theirs, JsonNode ours) {
    return theirs.path("wasSuccessful").asBoolean() && ours.path("wasSuccessful").asBoolean();
  }

  private static JsonNode withoutMetadataOfEmptyRefs(Answer answer) {
    JsonNode body = answer.normalised().body();
    body.findParents("metadata").stream()
        .filter(ref -> ref.path("hash").asText().equals(Server.EMPTY))
        .forEach(ref -> ((ObjectNode) ref).remove("metadata"));
    return body;
  }

  private static String withoutLastHash(JsonNode history) {
    return history
        .at("/logEntries/0/commitMeta/message")
        .asText()
        .replaceFirst("(?s)\\w{64}(\n\n.*)?$", "");
  }

  private static Set<String> namespaceConflictsAlike(Answer answer) {
    return Set.copyOf(
        answer.conflicts().stream()
            .map(
                conflict ->
                    conflict
                        .toString()
                        .replaceAll("NOT_A_NAMESPACE|KEY_DOES_NOT_EXIST", "NAMESPACE_ABSENT"))
            .toList());
  }
}
