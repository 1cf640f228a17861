package io.refcache.catalog.writes;

import java.util.function.Function;

/**
 * A request to change one ref.
 *
 * @param weight its share of a batch, of which {@link #WHOLE_BATCH} is all
 * @param plan judges the request against a draft. It either throws and leaves the draft's ref
 *     alone, or returns the answer. It runs again, on a new draft, if another node was faster.
 */
public record RefWrite<T>(Class<T> answerType, int weight, Function<PendingRef, T> plan) {
  public static final int WHOLE_BATCH = 10_000;
}
