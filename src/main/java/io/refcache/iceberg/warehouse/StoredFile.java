package io.refcache.iceberg.warehouse;

/**
 * A file as its store lists it. Engines choose the names, so a {@link Location} may not take them.
 */
public record StoredFile(String location, long bytes, long modifiedMillis) {}
