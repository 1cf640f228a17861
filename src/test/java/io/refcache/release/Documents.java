package io.refcache.release;

import static java.util.stream.Collectors.toCollection;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ContainerNode;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Compares JSON documents in ways that let the current one hold more. */
final class Documents {
  private Documents() {}

  /** Each value of the released document is there and equal, but for the words of messages. */
  static void assertKeepsValues(String what, JsonNode released, JsonNode current) {
    Map<String, JsonNode> expected = leaves(released);
    expected.keySet().removeIf(path -> path.endsWith("/message"));
    assertThat(leaves(current)).as(what).containsAllEntriesOf(expected);
    assertKeepsFields(what, released, current);
  }

  /** Each field of the released document is there, with a value of the same type. */
  static void assertKeepsFields(String what, JsonNode released, JsonNode current) {
    assertThat(fields(current)).as(what).containsAll(fields(released));
  }

  private static Set<String> fields(JsonNode document) {
    return leaves(document).entrySet().stream()
        .map(
            leaf ->
                leaf.getKey().replaceAll("\\[\\d+]", "[]") + ": " + leaf.getValue().getNodeType())
        .collect(toCollection(TreeSet::new));
  }

  /** All values by their paths. A list or object stands there as an empty one. */
  private static Map<String, JsonNode> leaves(JsonNode document) {
    assertThat(document.isEmpty()).as("%s is empty", document).isFalse();
    var leaves = new TreeMap<String, JsonNode>();
    collect("", document, leaves);
    return leaves;
  }

  private static void collect(String path, JsonNode node, Map<String, JsonNode> leaves) {
    leaves.put(path, node instanceof ContainerNode<?> container ? empty(container) : node);
    node.properties()
        .forEach(field -> collect(path + "/" + field.getKey(), field.getValue(), leaves));
    for (int i = 0; node.isArray() && i < node.size(); i++) {
      collect(path + "[" + i + "]", node.get(i), leaves);
    }
  }

  private static JsonNode empty(ContainerNode<?> container) {
    return container.isArray() ? container.arrayNode() : container.objectNode();
  }
}
