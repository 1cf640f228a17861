package io.refcache.model;

/**
 * The result of a write that carried an idempotency key, stored with the write itself.
 *
 * @param fingerprint a digest of the request, to tell a retry from another use of the key
 * @param result the first answer, in a form of the writer's choice
 */
public record Receipt(String refName, String key, Hash fingerprint, String result) {}
