package io.refcache.model;

/**
 * One state of a branch or tag.
 *
 * @param version rises with every change of any ref, so a deleted and re-created ref differs too
 */
public record Ref(String name, RefType type, Hash tip, long version) {}
