package io.refcache.api.nessie.v2;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.refcache.model.Ref;
import io.refcache.repository.Resolved;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;

/**
 * The JSON of Nessie's {@code ContentResponse}. Its own class would check the name and the hash
 * against their patterns again, which was a fifth of the work of computing this answer.
 */
record ContentBody(Content content, EffectiveReference effectiveReference) {
  @JsonInclude(JsonInclude.Include.NON_NULL)
  record EffectiveReference(String type, @Nullable String name, String hash) {}

  static ContentBody of(Content content, Resolved at) {
    Ref ref = at.ref();
    String hash = at.commit().toString();
    return new ContentBody(
        content,
        ref == null
            ? new EffectiveReference("DETACHED", null, hash)
            : new EffectiveReference(ref.type().name(), ref.name(), hash));
  }
}
