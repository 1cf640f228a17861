package io.refcache.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a {@link RefQuery}.
 *
 * @param snapshot continues the listing on the same state of all refs; null on the last page
 */
public record RefPage(List<Ref> refs, @Nullable Long snapshot) {}
