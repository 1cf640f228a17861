package io.refcache.model;

import java.util.List;
import org.projectnessie.model.Content;

/** One value of a table, view, namespace or function, with its content id. */
public record StoredContent(Hash id, Content content, int heapBytes) implements StoredObject {
  @Override
  public List<Hash> references() {
    return List.of();
  }
}
