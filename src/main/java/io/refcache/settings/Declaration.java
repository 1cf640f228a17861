package io.refcache.settings;

/** A setting as the reference shows it. {@code defaultValue} is empty if there is none. */
public record Declaration(String name, String defaultValue, String description) {}
