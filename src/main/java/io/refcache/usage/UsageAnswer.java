package io.refcache.usage;

import io.refcache.model.usage.Usage;

/**
 * The usage of one subject.
 *
 * @param partial the database is down, and what other nodes counted may be missing
 */
public record UsageAnswer(Usage usage, boolean partial) {}
