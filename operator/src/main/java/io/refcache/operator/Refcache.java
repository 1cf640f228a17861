package io.refcache.operator;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Version;
import org.jspecify.annotations.Nullable;

/** A cluster. Its spec is the chart's values, which only the chart interprets. */
@Group("refcache.io")
@Version("v1alpha1")
@Plural("refcaches")
public final class Refcache extends CustomResource<JsonNode, RefcacheStatus> implements Namespaced {
  /** On all that belongs to a cluster, with its name as the value. */
  static final String LABEL = "refcache.io/cluster";

  String name() {
    return getMetadata().getName();
  }

  String namespace() {
    return getMetadata().getNamespace();
  }

  @Nullable String annotation(String key) {
    return getMetadata().getAnnotations().get(key);
  }

  OwnerReference asOwner() {
    return new OwnerReferenceBuilder()
        .withApiVersion(getApiVersion())
        .withKind(getKind())
        .withName(name())
        .withUid(getMetadata().getUid())
        .withController(true)
        .build();
  }

  RefcacheStatus lastStatus() {
    return requireNonNullElse(getStatus(), RefcacheStatus.NONE);
  }

  @Override
  protected @Nullable RefcacheStatus initStatus() {
    return null;
  }
}
