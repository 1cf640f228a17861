package io.refcache.cluster.cache.results;

import io.refcache.model.Hash;
import io.refcache.model.RefType;
import org.jspecify.annotations.Nullable;

/**
 * A name as one request resolved it. It leaves out the ref's version, so that {@code main} and
 * {@code main@tip} share results, before and after the branch moves on.
 *
 * @param type null if no ref has the name
 * @param commit null if no ref has the name and the request gave no hash
 */
public record RefState(String name, @Nullable RefType type, @Nullable Hash commit) {}
