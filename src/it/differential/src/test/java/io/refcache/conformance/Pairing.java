package io.refcache.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * Matches Nessie's hashes and content ids with Refcache's. Two are paired when they first appear in
 * the same place of the two answers; from then on neither may stand opposite any other.
 */
final class Pairing {
  private static final Pattern IDENTIFIER =
      Pattern.compile("[0-9a-f]{64}(?![0-9a-f])|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");

  private final Map<String, String> toOurs = new HashMap<>(Map.of(Server.EMPTY, Server.EMPTY));
  private final Map<String, String> toTheirs = new HashMap<>(toOurs);

  /** The same request in Refcache's hashes and ids. */
  Request translate(Request request) {
    return new Request(
        request.kind(),
        request.method(),
        inOurTerms(request.path()),
        inOurTerms(request.body()),
        request.viaVersionOne());
  }

  String inOurTerms(String text) {
    return replace(text, toOurs);
  }

  /** Refcache's answer in Nessie's hashes and ids. */
  Answer translate(Answer ours) {
    return new Answer(ours.status(), Json.parse(replace(ours.body().toString(), toTheirs)));
  }

  /** The places at which two answers differ, such as {@code /logEntries/[]/operations}. */
  List<String> differences(Answer theirs, Answer ours) {
    if (theirs.status() != ours.status()) {
      return List.of("status");
    }
    var places = new ArrayList<String>();
    compare("", theirs.body(), ours.body(), places);
    return places.stream().distinct().toList();
  }

  private void compare(String place, JsonNode theirs, JsonNode ours, List<String> places) {
    if (theirs.isObject() && ours.isObject()) {
      var names = new TreeSet<String>();
      theirs.fieldNames().forEachRemaining(names::add);
      ours.fieldNames().forEachRemaining(names::add);
      names.forEach(
          name -> compare(place + "/" + name, theirs.path(name), ours.path(name), places));
    } else if (theirs.isArray() && ours.isArray() && theirs.size() == ours.size()) {
      for (int i = 0; i < theirs.size(); i++) {
        compare(place + "/[]", theirs.get(i), ours.get(i), places);
      }
    } else if (theirs.isTextual() && ours.isTextual()) {
      pairIfNew(theirs.asText(), ours.asText());
      if (!replace(theirs.asText(), toOurs).equals(ours.asText())) {
        places.add(place);
      }
    } else if (!theirs.equals(ours)) {
      places.add(place);
    }
  }

  private void pairIfNew(String theirs, String ours) {
    if (IDENTIFIER.matcher(theirs).matches()
        && IDENTIFIER.matcher(ours).matches()
        && !toOurs.containsKey(theirs)
        && !toTheirs.containsKey(ours)) {
      toOurs.put(theirs, ours);
      toTheirs.put(ours, theirs);
    }
  }

  private static String replace(String text, Map<String, String> pairs) {
    return IDENTIFIER
        .matcher(text)
        .replaceAll(found -> pairs.getOrDefault(found.group(), found.group()));
  }
}
