package io.refcache.api.input;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A request of {@code input/bodies.txt}. */
record Sample(String method, String path, String body) {
  private static final ObjectMapper JSON =
      JsonMapper.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();

  /** A value in the body. {@code name} is that of the field which is, or lists, it. */
  record Place(JsonPointer pointer, String name, JsonNode value, boolean isField) {
    boolean isOptional() {
      return isField && pointer.last().getMatchingProperty().endsWith("?");
    }

    boolean isLenient() {
      return isField && pointer.last().getMatchingProperty().endsWith("~");
    }
  }

  static List<Sample> all() throws IOException {
    return Stream.of(Files.readString(Path.of("src/test/resources/input/bodies.txt")).split("\n\n"))
        .filter(block -> !block.startsWith("#"))
        .map(block -> block.split("\\s", 3))
        .map(
            parts ->
                new Sample(
                    parts[0], parts[1], parts[2].replace("NOW_", "" + System.currentTimeMillis())))
        .toList();
  }

  boolean isIceberg() {
    return path.startsWith("/iceberg");
  }

  List<Place> places() {
    List<Place> places = new ArrayList<>();
    collect(new Place(JsonPointer.empty(), "", parse(body), false), places);
    return places;
  }

  String unchanged() {
    return text(parse(body));
  }

  /** With a value, as JSON, in that place; with null, without any. */
  String with(Place place, String value) {
    JsonNode root = parse(body);
    JsonPointer last = place.pointer().last();
    JsonNode parent = root.at(place.pointer().head());
    if (parent instanceof ObjectNode object) {
      if (value == null) {
        object.remove(last.getMatchingProperty());
      } else {
        object.set(last.getMatchingProperty(), parse(value));
      }
    } else if (value == null) {
      ((ArrayNode) parent).remove(last.getMatchingIndex());
    } else {
      ((ArrayNode) parent).set(last.getMatchingIndex(), parse(value));
    }
    return text(root);
  }

  @Override
  public String toString() {
    return method + " " + path;
  }

  private static void collect(Place at, List<Place> places) {
    List<Place> below = new ArrayList<>();
    at.value()
        .forEachEntry(
            (name, value) ->
                below.add(
                    new Place(
                        at.pointer().appendProperty(name),
                        name.replaceAll("[?~]", ""),
                        value,
                        true)));
    for (int i = 0; at.value().isArray() && i < at.value().size(); i++) {
      below.add(new Place(at.pointer().appendIndex(i), at.name(), at.value().get(i), false));
    }
    places.addAll(below);
    below.forEach(each -> collect(each, places));
  }

  private static JsonNode parse(String json) {
    try {
      return JSON.readTree(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String text(JsonNode json) {
    try {
      return JSON.writeValueAsString(json).replaceAll("[?~]\":", "\":");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
