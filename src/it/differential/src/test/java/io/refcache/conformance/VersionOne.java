package io.refcache.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Requests of API v1: those of v2 in its terms, and the calls that only it has. */
final class VersionOne {
  /** A named ref with no steps, perhaps with a hash. */
  private static final String REF = "([a-zA-Z](?:[\\w.-]|%2F)*)(?:@(\\w*))?";

  private static final Pattern PATH =
      Pattern.compile("trees/" + REF + "(?:/diff/" + REF + "|/(.*))?");
  private static final Pattern BARE_NAME =
      Pattern.compile("(?<=^trees/|/diff/)(?:(?!/diff/)[^@])*@");
  private static final Map<String, String> PARAMETERS =
      Map.of(
          "fetch",
          "fetch",
          "filter",
          "filter",
          "max-records",
          "maxRecords",
          "page-token",
          "pageToken",
          "limit-hash",
          "startHash");

  private final Choices choose;

  VersionOne(Choices choose) {
    this.choose = choose;
  }

  /** The same request through API v1, if it has that. */
  static Request ifPossible(Request request) {
    return translate(request).isPresent()
        ? new Request(request.kind(), request.method(), request.path(), request.body(), true)
        : request;
  }

  /** One of the calls that API v2 lacks. */
  Request next() {
    List<String> key = choose.percent(80) ? choose.oneOf(Choices.NAMESPACES) : choose.key();
    String ref = Request.encode(choose.ref().name());
    String name = String.join(".", key.stream().map(each -> each.replace('.', '\u001d')).toList());
    String path = "v1/namespaces/namespace/" + ref + "/" + Request.encode(name);
    return switch (choose.below(9)) {
      case 0, 1 ->
          new Request(
              "create namespace",
              "PUT",
              path,
              Json.text(
                  Map.of("type", "NAMESPACE", "elements", key, "properties", Map.of("a", "b"))));
      case 2 ->
          Request.post(
              "update namespace",
              path,
              Map.of(
                  "propertyUpdates",
                  Map.of("n", "" + choose.serial()),
                  "propertyRemovals",
                  List.of("a")));
      case 3 -> new Request("delete namespace", "DELETE", path, "");
      case 4 -> Request.get("namespace", path);
      case 5 -> Request.get("namespaces", "v1/namespaces/" + ref);
      case 6 -> Request.get("namespaces", "v1/namespaces/" + ref).with("name", name);
      case 7 ->
          Request.get("entries by depth", "v1/trees/tree/" + ref + "/entries")
              .with("namespaceDepth", 1 + choose.below(3));
      default -> Request.get("defaults", "v1/" + choose.oneOf("config", "trees/tree"));
    };
  }

  /** Empty if API v1 cannot say it. Parameters that it lacks are left out. */
  static Optional<Request> translate(Request request) {
    String[] parts = request.path().split("\\?", 2);
    Map<String, String> query = new LinkedHashMap<>();
    for (String pair : parts.length == 1 ? new String[0] : parts[1].split("&", -1)) {
      query.put(
          pair.split("=", 2)[0], URLDecoder.decode(pair.split("=", 2)[1], StandardCharsets.UTF_8));
    }
    // A name that is closed by @ may have bare slashes.
    Matcher path =
        PATH.matcher(
            BARE_NAME.matcher(parts[0]).replaceAll(name -> name.group().replace("/", "%2F")));
    Request translated = null;
    if (parts[0].equals("trees")) {
      translated = request.writes() ? creation(request, query) : to(request, "trees");
    } else if (path.matches()) {
      translated = ofARef(request, path, query);
    }
    for (var parameter : query.entrySet()) {
      if (translated != null
          && PARAMETERS.containsKey(parameter.getKey())
          && !request.kind().equals("diff")) {
        translated = translated.with(PARAMETERS.get(parameter.getKey()), parameter.getValue());
      }
    }
    return Optional.ofNullable(translated);
  }

  private static Request creation(Request request, Map<String, String> query) {
    JsonNode source = Json.parse(request.body());
    var wanted =
        Json.object(
            "type",
            query.get("type").equals("TAG") ? "TAG" : "BRANCH",
            "name",
            query.get("name"),
            "hash",
            source.get("hash"));
    return Request.post(request.kind(), "v1/trees/tree", wanted)
        .with("sourceRefName", source.path("name").asText("DETACHED"));
  }

  private static Request ofARef(Request request, Matcher path, Map<String, String> query) {
    String ref = path.group(1);
    String hash = path.group(2);
    String name = URLDecoder.decode(ref, StandardCharsets.UTF_8);
    return switch (request.kind()) {
      case "reference" -> to(request, "trees/tree/" + ref);
      case "entries" -> with(to(request, "trees/tree/" + ref + "/entries"), "hashOnRef", hash);
      case "history" -> with(to(request, "trees/tree/" + ref + "/log"), "endHash", hash);
      case "diff" ->
          path.group(3) == null
              ? null
              : to(
                  request, "diffs/" + side(ref, hash) + "..." + side(path.group(3), path.group(4)));
      case "content", "contents" ->
          query.containsKey("key")
              ? null
              : with(to(request, path.group(5)).with("ref", name), "hashOnRef", hash);
      case "assign ref", "delete ref" ->
          with(
              to(request, "trees/" + query.getOrDefault("type", "branch") + "/" + ref),
              "expectedHash",
              hash);
      case "commit" -> with(to(request, "trees/branch/" + ref + "/commit"), "expectedHash", hash);
      case "merge", "transplant" -> {
        var body = (ObjectNode) Json.parse(request.body());
        body.remove("commitMeta");
        JsonNode message = body.remove("message");
        var plain =
            Request.post(request.kind(), "v1/trees/branch/" + ref + "/" + request.kind(), body);
        yield with(
            with(plain, "expectedHash", hash),
            "message",
            message == null ? null : message.asText());
      }
      default -> null;
    };
  }

  private static String side(String ref, String hash) {
    return hash == null || hash.isEmpty() ? ref : ref + "*" + hash;
  }

  private static Request to(Request request, String path) {
    return new Request(request.kind(), request.method(), "v1/" + path, request.body());
  }

  private static Request with(Request request, String parameter, String value) {
    return value == null || value.isEmpty() ? request : request.with(parameter, value);
  }
}
