package io.refcache.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Collectors;

/**
 * Seeded choices among what Nessie's repository holds now. The names are few, so that operations
 * collide often.
 */
final class Choices {
  static final String UNKNOWN_HASH = "ab".repeat(32);
  static final List<String> REF_NAMES =
      List.of("dev", "etl", "feature/x/y", "team/history", "v1.0");
  static final List<List<String>> NAMESPACES =
      List.of(
          List.of("a"), List.of("a", "b"), List.of("ab"), List.of("a", "b.c"), List.of("ü /%*"));

  /** A ref as Nessie has it now. */
  record Ref(String type, String name, String hash) {}

  private final Random random;
  private final Server nessie;
  private final Map<String, JsonNode> unchanging = new HashMap<>();
  private int serial;

  Choices(long seed, Server nessie) {
    // Random's first values are alike for seeds that are close.
    this.random = new Random(new SplittableRandom(seed).nextLong());
    this.nessie = nessie;
  }

  boolean percent(int chance) {
    return below(100) < chance;
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  int serial() {
    return ++serial;
  }

  <T> T oneOf(List<T> values) {
    return values.get(below(values.size()));
  }

  String oneOf(String... values) {
    return oneOf(List.of(values));
  }

  Ref ref() {
    return oneOf(refs());
  }

  String mainTip() {
    return read("main").at("/reference/hash").asText();
  }

  /** Nearly always a branch, since writes to a tag are all refused alike. */
  Ref branch() {
    return percent(3)
        ? ref()
        : oneOf(refs().stream().filter(ref -> ref.type().equals("BRANCH")).toList());
  }

  /** The hashes of a ref's commits, newest first, and then the empty hash. */
  List<String> history(Ref ref) {
    var hashes = new ArrayList<String>();
    for (JsonNode entry : readCommit(ref.hash() + "/history").path("logEntries")) {
      hashes.add(entry.at("/commitMeta/hash").asText());
    }
    hashes.add(Server.EMPTY);
    return hashes;
  }

  /** Mostly the tip, often an older commit, now and then one of another ref or of none. */
  String hashOn(Ref ref) {
    int roll = below(100);
    if (roll < 70) {
      return ref.hash();
    }
    return roll < 99 ? oneOf(history(roll < 95 ? ref : ref())) : UNKNOWN_HASH;
  }

  /** A ref in a path, in either of the two forms that a name with slashes has. */
  String path(String name, String hash) {
    return (percent(50) ? Request.encode(name) : name) + "@" + hash;
  }

  Map<List<String>, JsonNode> contents(String hash) {
    var contents = new LinkedHashMap<List<String>, JsonNode>();
    for (JsonNode entry : readCommit(hash + "/entries?content=true").path("entries")) {
      contents.put(
          entry.at("/name/elements").valueStream().map(JsonNode::asText).toList(),
          entry.get("content"));
    }
    return contents;
  }

  List<String> key() {
    return percent(25) ? oneOf(NAMESPACES) : keyIn(percent(25) ? List.of() : oneOf(NAMESPACES));
  }

  List<String> keyIn(List<String> namespace) {
    var key = new ArrayList<>(namespace);
    key.add(oneOf("t1", "t2", "t.3", "T4"));
    return key;
  }

  /** A key for a path or query, in the legacy or the escaped form. */
  String encoded(List<String> key) {
    if (percent(50) && key.stream().noneMatch(element -> element.contains("/"))) {
      return key.stream()
          .map(element -> element.replace('.', '\u001d'))
          .collect(Collectors.joining("."));
    }
    return key.stream()
        .map(
            element ->
                element.replace("*", "**").replace(".", "*.").replace("/", "*{").replace("%", "*["))
        .collect(Collectors.joining(".", ".", ""));
  }

  String contentType() {
    return oneOf(
        "ICEBERG_TABLE",
        "ICEBERG_TABLE",
        "ICEBERG_TABLE",
        "ICEBERG_VIEW",
        "UDF",
        "DELTA_LAKE_TABLE");
  }

  /** Content without an id. Values repeat, so that a change is sometimes none, or undoes one. */
  ObjectNode content(String type, List<String> key) {
    int version = below(4);
    String location = "s3://lake/" + version + ".json";
    ObjectNode content =
        switch (type) {
          case "NAMESPACE" ->
              Json.object(
                  "elements",
                  key,
                  "properties",
                  version < 2 ? Map.of() : Map.of("owner", "team" + version));
          case "ICEBERG_TABLE" ->
              Json.object(
                  "metadataLocation",
                  location,
                  "snapshotId",
                  Long.MAX_VALUE - version,
                  "schemaId",
                  1,
                  "specId",
                  2,
                  "sortOrderId",
                  3);
          case "ICEBERG_VIEW" ->
              Json.object("metadataLocation", location, "versionId", version, "schemaId", 1);
          case "UDF" ->
              Json.object(
                  "metadataLocation", location, "versionId", "v" + version, "signatureId", "s");
          default ->
              Json.object(
                  "metadataLocationHistory",
                  List.of(location),
                  "checkpointLocationHistory",
                  List.of("checkpoint"));
        };
    return content.put("type", type);
  }

  private List<Ref> refs() {
    return nessie.references().stream()
        .map(
            ref ->
                new Ref(
                    ref.path("type").asText(),
                    ref.path("name").asText(),
                    ref.path("hash").asText()))
        .toList();
  }

  private JsonNode readCommit(String path) {
    return unchanging.computeIfAbsent("@" + path, this::read);
  }

  private JsonNode read(String path) {
    return nessie.send(Request.get("state", "trees/" + path)).body();
  }
}
