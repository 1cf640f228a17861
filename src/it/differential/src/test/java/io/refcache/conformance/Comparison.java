package io.refcache.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Sends requests to both servers, keeps the two repositories alike, and collects what differs. */
final class Comparison {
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
    List<JsonNode> before = request.writes() ? nessie.references() : List.of();
    int known = differences.size();
    Answer answer = compare(step, request);
    outcomes.merge(request.kind() + " " + answer.status(), 1, Integer::sum);
    if (!request.writes()) {
      return;
    }
    if (differences.size() == known || differences.get(known).refcache().hasOutcomeOf(answer)) {
      known = differences.size();
      compare(step, Request.get("refs after " + request.kind(), "trees"));
      for (JsonNode ref : nessie.references()) {
        if (!before.contains(ref)) {
          String path = "trees/" + Request.encode(ref.path("name").asText());
          compare(
              step, Request.get("history after " + request.kind(), path + "/history?fetch=ALL"));
          compare(
              step, Request.get("entries after " + request.kind(), path + "/entries?content=true"));
        }
      }
    }
    if (differences.size() > known) {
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

  private Answer compare(String step, Request request) {
    Answer theirs = nessie.send(request);
    Answer ours = refcache.send(pairing.translate(request));
    var places = pairing.differences(theirs.normalised(), ours.normalised());
    transcript.add(step + ": " + request + " -> " + theirs);
    if (!places.isEmpty()) {
      differences.add(new Difference(step, request, theirs, pairing.translate(ours), places));
    }
    return theirs;
  }
}
