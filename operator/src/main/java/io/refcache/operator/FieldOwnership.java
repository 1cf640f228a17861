package io.refcache.operator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import io.fabric8.kubernetes.api.model.ManagedFieldsEntry;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.Optional;

/**
 * A server-side apply leaves alone what others have added. That is right for controllers, but what
 * Helm once set or somebody edited by hand would then stay for ever. So the operator declares those
 * fields its own, and its next apply removes the ones that it does not want.
 */
final class FieldOwnership {
  private static final ObjectMapper JSON = new ObjectMapper();

  private FieldOwnership() {}

  /** A JSON patch, if there are such fields. It fails if the object has changed meanwhile. */
  static Optional<String> takeOver(ObjectMeta live) {
    if (live.getManagedFields().stream().noneMatch(FieldOwnership::isByHelmOrHand)) {
      return Optional.empty();
    }
    ArrayNode entries = JSON.createArrayNode();
    ObjectNode own =
        entries
            .addObject()
            .put("manager", Applier.MANAGER)
            .put("operation", "Apply")
            .put("fieldsType", "FieldsV1");
    for (ManagedFieldsEntry entry : live.getManagedFields()) {
      if (isByHelmOrHand(entry) || entry.getManager().equals(Applier.MANAGER)) {
        own.put("apiVersion", entry.getApiVersion());
        unite(own.withObject("/fieldsV1"), JSON.valueToTree(entry.getFieldsV1()));
      } else {
        entries.add(JSON.<JsonNode>valueToTree(entry));
      }
    }
    ArrayNode patch = JSON.createArrayNode();
    patch
        .addObject()
        .put("op", "replace")
        .put("path", "/metadata/resourceVersion")
        .put("value", live.getResourceVersion());
    patch
        .addObject()
        .put("op", "replace")
        .put("path", "/metadata/managedFields")
        .set("value", entries);
    return Optional.of(patch.toString());
  }

  /** Undoing {@code kubectl rollout restart} would restart the pods once more. */
  private static boolean isByHelmOrHand(ManagedFieldsEntry entry) {
    return Strings.isNullOrEmpty(entry.getSubresource())
        && entry
            .getManager()
            .matches(
                "helm|helm-controller|argocd-controller|before-first-apply|kubectl(?!-rollout).*");
  }

  private static void unite(ObjectNode all, JsonNode more) {
    more.forEachEntry((field, below) -> unite(all.withObjectProperty(field), below));
  }
}
