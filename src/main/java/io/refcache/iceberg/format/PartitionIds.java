package io.refcache.iceberg.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/**
 * Gives ids to the partition fields of one commit, where the client leaves that to the server. The
 * library would count from 1000 in each spec, and so give one id two meanings.
 */
public final class PartitionIds {
  private static final String ID = "field-id";
  private static final int BEFORE_FIRST = 999;

  private final Map<String, Integer> known = new HashMap<>();
  private int last = BEFORE_FIRST;
  private int formatVersion;

  PartitionIds(@Nullable TableMetadata base, int formatVersion) {
    this.formatVersion = formatVersion;
    if (base != null) {
      last = Math.max(last, base.lastAssignedPartitionId());
      for (PartitionSpec spec : base.specs()) {
        for (PartitionField field : spec.fields()) {
          known.put(meaning(field.sourceId(), field.transform().toString()), field.fieldId());
        }
      }
    }
  }

  /** Lets the library parse a request's spec. A negative id stands for one that is left open. */
  public static void markUnassigned(ObjectNode spec) {
    spec.put("spec-id", spec.path("spec-id").asInt());
    int mark = 0;
    for (JsonNode field : spec.get("fields")) {
      mark--;
      ((ObjectNode) field).put(ID, field.path(ID).asInt(mark));
    }
  }

  /** Call with each update, in their order. */
  MetadataUpdate assign(MetadataUpdate update) {
    if (update instanceof MetadataUpdate.UpgradeFormatVersion upgrade) {
      formatVersion = upgrade.formatVersion();
    }
    if (!(update instanceof MetadataUpdate.AddPartitionSpec added)) {
      return update;
    }
    JsonNode spec = JsonUtil.parse(PartitionSpecParser.toJson(added.spec()), json -> json);
    spec.get("fields").forEach(field -> last = Math.max(last, field.get(ID).intValue()));
    int position = 0;
    for (JsonNode field : spec.get("fields")) {
      position++;
      String meaning = meaning(field.get("source-id").intValue(), field.get("transform").asText());
      int id = field.get(ID).intValue();
      if (id < 0) {
        // In format 1, ids go by position.
        id = formatVersion == 1 ? BEFORE_FIRST + position : known.getOrDefault(meaning, last + 1);
        ((ObjectNode) field).put(ID, id);
      }
      known.put(meaning, id);
      last = Math.max(last, id);
    }
    return new MetadataUpdate.AddPartitionSpec(PartitionSpecParser.fromJson(spec));
  }

  /** Any number of dropped fields may have one source, each with an id of its own. */
  private String meaning(int source, String transform) {
    String name = transform.toLowerCase(Locale.ROOT);
    return source + " " + (name.equals("void") ? name + known.size() : name);
  }
}
