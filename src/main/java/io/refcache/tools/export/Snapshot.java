package io.refcache.tools.export;

import io.refcache.model.NamedTip;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * All of a repository but its objects.
 *
 * @param version that of the export's format
 * @param configs the configuration documents, by type
 */
public record Snapshot(
    int version,
    String defaultBranch,
    Instant createdAt,
    Map<String, String> configs,
    List<NamedTip> refs) {
  /** Earlier formats do not say which commits had expired. */
  public boolean hasHorizon() {
    return version >= 3;
  }
}
