package io.refcache.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Sends requests to both servers, keeps the two repositories alike, and collects what differs. */
final class Comparison {
  private record Step(String name, Request request, Answer answer) {}

  private final Server nessie;
  private final Server refcache;
  private final List<Difference> differences = new ArrayList<>();
  private final Map<String, Integer> outcomes = new TreeMap<>();
  private final List<String> transcript = new ArrayList<>();
  private Pairing pairing = new Pairing();

  Comparison(Server nessie, Server refcache) {
    this.nessie = nessie;
    this.refcache = refcache;
  }

  void startAfresh() {
    nessie.reset();
    refcache.reset();
    pairing = new Pairing();
  }

  /** Compares the answers to a request and, after a write, what the write left behind. */
  void step(String step, Request request) {
    List<JsonNode> before = nessie.references();
    Answer theirs = nessie.send(request);
    outcomes.merge(
        (request.viaVersionOne() ? "v1 " : "") + request.kind() + " " + theirs.status(),
        1,
        Integer::sum);
    var write = new Step(step, request, theirs);
    boolean sameOutcome =
        compare(write, request, theirs)
            || differences.get(differences.size() - 1).refcache().hasOutcomeOf(theirs);
    if (request.writes() && !(sameOutcome && leftTheSame(write, before))) {
      // Undo the write, or every later answer would differ for the same reason.
      nessie.restore(before);
      refcache.restore(Json.list(Json.parse(pairing.inOurTerms(Json.text(before)))));
    }
  }

  List<Difference> differences() {
    return differences;
  }

  /** How many requests of each kind got each status from Nessie. */
  Map<String, Integer> outcomes() {
    return outcomes;
  }

  List<String> transcript() {
    return transcript;
  }

  private boolean leftTheSame(Step step, List<JsonNode> before) {
    boolean same = look(step, "refs", "trees");
    for (JsonNode ref : nessie.references()) {
      if (same && !before.contains(ref)) {
        String path = "trees/" + Request.encode(ref.path("name").asText());
        same =
            look(step, "entries", path + "/entries?content=true")
                && look(step, "history", path + "/history?fetch=ALL");
      }
    }
    return same;
  }

  private boolean look(Step step, String subject, String path) {
    var request = Request.get(subject + " after " + step.request().kind(), path);
    return compare(step, request, nessie.send(request));
  }

  /** Whether Refcache's answer is the same as Nessie's. */
  private boolean compare(Step step, Request request, Answer theirs) {
    Answer ours = refcache.send(pairing.translate(request));
    var places = pairing.differences(theirs.normalised(), ours.normalised());
    transcript.add(step.name() + ": " + request + " -> " + theirs);
    if (!places.isEmpty()) {
      differences.add(
          new Difference(
              step.name(),
              request,
              theirs,
              pairing.translate(ours),
              places,
              step.request(),
              step.answer()));
    }
    return places.isEmpty();
  }
}
