package io.refcache.catalog.merge;

import io.refcache.model.Hash;
import java.util.List;

/**
 * The commits of one difference: from {@code bases} to {@code source}, applied to {@code target}.
 */
record MergeStep(ContentMerger.Purpose purpose, List<Hash> bases, Hash source, Hash target) {}
