package io.refcache.maintenance.archive;

import io.refcache.model.NamedTip;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * All of a repository but its objects.
 *
 * @param configs the configuration documents, by type
 */
public record Snapshot(
    String defaultBranch, Instant createdAt, Map<String, String> configs, List<NamedTip> refs) {}
