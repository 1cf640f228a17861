package io.refcache.store;

import java.util.Map;
import java.util.Optional;

/** The repository's configuration documents, one per type. Never cached. */
public interface ConfigStore {
  /** All documents by type. */
  Map<String, String> all();

  /** Replaces the document of a type atomically, and returns the one before it. */
  Optional<String> put(String type, String document);
}
