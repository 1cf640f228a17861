package io.refcache.api.serving;

import io.refcache.catalog.reads.Revision;
import io.refcache.cluster.cache.results.ResultKind;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A read as a protocol describes it. {@link ReadService} does the rest.
 *
 * @param revisions those that the request names. The caller must be allowed to view each.
 * @param baseline a ref that the result is measured against, though the request does not name it
 * @param arguments all else that the result depends on, but for the caller and the revisions' names
 *     and starting commits. Null if the result is not to be cached.
 * @param usesTips the result depends on the refs' tips even where a revision starts at a hash
 * @param body checks any further permission, and computes the answer as if no cache existed. It may
 *     be abandoned and run again, so it has no other effect.
 */
public record Read<T>(
    ResultKind kind,
    List<Revision> revisions,
    @Nullable Revision baseline,
    @Nullable String arguments,
    boolean usesTips,
    Function<ReadContext, T> body) {
  public Read(
      ResultKind kind,
      List<Revision> revisions,
      @Nullable String arguments,
      Function<ReadContext, T> body) {
    this(kind, revisions, null, arguments, false, body);
  }

  /** A read of one revision, whose steps are added to the arguments. */
  public static <T> Read<T> of(
      ResultKind kind, Revision revision, String arguments, Function<ReadContext, T> body) {
    return new Read<>(kind, List.of(revision), revision.steps() + arguments, body);
  }
}
