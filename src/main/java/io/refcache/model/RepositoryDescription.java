package io.refcache.model;

import java.time.Instant;
import java.util.UUID;

/** What is fixed when a repository is created. */
public record RepositoryDescription(UUID id, String defaultBranch, Instant createdAt) {}
