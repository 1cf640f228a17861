package io.refcache.model;

/** An object to write, with its stored form, which is made once: for its id and for the store. */
@SuppressWarnings("ArrayRecordComponent") // Never compared; a copy would only cost time.
public record EncodedObject(StoredObject object, byte[] bytes) {}
