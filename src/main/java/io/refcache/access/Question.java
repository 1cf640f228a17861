package io.refcache.access;

/** What a rule is asked about, besides who asks. A part that does not apply is empty. */
public record Question(String operation, String ref, String path, String contentType, Api api) {}
