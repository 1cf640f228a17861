package io.refcache.model.usage;

import java.util.UUID;

/** What one batch of one node holds for one subject. It grows until the batch is acknowledged. */
public record UsageShare(UUID writer, long batch, Usage amounts) {}
