package io.refcache.api.serving;

import io.refcache.api.http.Exchange;
import io.refcache.catalog.reads.Revision;
import io.refcache.cluster.cache.RefCache;
import io.refcache.cluster.cache.results.RefState;
import io.refcache.cluster.cache.results.Result;
import io.refcache.cluster.cache.results.ResultKey;
import io.refcache.cluster.cache.results.ResultKind;
import io.refcache.cluster.cache.results.ResultKind.Cost;
import io.refcache.model.Hash;
import io.refcache.model.Ref;
import io.refcache.model.RefLookup;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One read under way: the state of the refs that it needs, and from that the key of its result. */
final class PendingRead {
  final Exchange exchange;
  final Read<?> read;

  /** Takes the result of a read that is not yet an answer; null if it is one. */
  final @Nullable Consumer<Result> next;

  /** Whether the tip that was found will be found again after commits to other keys. */
  boolean outlastsCommits;

  private final List<Revision> revisions;

  /** What each revision's name was found to be during this request. */
  private final @Nullable RefLookup[] lookups;

  PendingRead(Exchange exchange, Read<?> read, @Nullable Consumer<Result> next) {
    this.next = next;
    this.exchange = exchange;
    this.read = read;
    Revision baseline = read.baseline();
    this.revisions =
        baseline == null
            ? read.revisions()
            : Stream.concat(read.revisions().stream(), Stream.of(baseline)).toList();
    this.lookups = new RefLookup[revisions.size()];
  }

  /** A name that still has to be looked up, if any. */
  @Nullable String unknownName() {
    for (int i = 0; i < lookups.length; i++) {
      if (lookups[i] == null && revisions.get(i).name() != null) {
        return revisions.get(i).name();
      }
    }
    return null;
  }

  void found(String name, RefLookup lookup) {
    for (int i = 0; i < lookups.length; i++) {
      if (name.equals(revisions.get(i).name())) {
        lookups[i] = lookup;
      }
    }
  }

  /** The first name that no ref has, if any. */
  @Nullable String missingName() {
    for (int i = 0; i < lookups.length; i++) {
      if (lookups[i] instanceof RefLookup.Missing) {
        return revisions.get(i).name();
      }
    }
    return null;
  }

  @Nullable Ref ref(Revision revision) {
    for (RefLookup lookup : lookups) {
      if (lookup instanceof RefLookup.Found found && found.ref().name().equals(revision.name())) {
        return found.ref();
      }
    }
    return null;
  }

  /** Call once all names are looked up, as {@link #key}. */
  Cost cost() {
    if (missingName() != null) {
      return Cost.NO_OBJECT;
    }
    return read.kind().cost() == Cost.ONE_KEY && !revisions.get(0).steps().isEmpty()
        ? Cost.SCAN
        : read.kind().cost();
  }

  /** Empty if the result is not to be cached. */
  Optional<ResultKey> key(RefCache refCache) {
    String view = exchange.caller().view();
    String missing = missingName();
    if (missing != null) {
      // The first name counts too: if the caller may not view it, the answer is a denial.
      String asked = exchange.protocol().api() + revisions.get(0).nameOrDetached();
      return Optional.of(
          new ResultKey(
              ResultKind.MISSING_REF,
              List.of(new RefState(missing, null, null)),
              null,
              asked,
              view));
    }
    String arguments = read.arguments();
    boolean ofAllRefs = read.kind().source() == ResultKind.Source.ALL_REFS;
    Object refSet = ofAllRefs ? refCache.refSetToken() : null;
    return arguments == null || (ofAllRefs && refSet == null)
        ? Optional.empty()
        : Optional.of(new ResultKey(read.kind(), states(), refSet, arguments, view));
  }

  private List<RefState> states() {
    if (revisions.size() == 1 && !usesTip(revisions.get(0))) {
      return List.of(state(revisions.get(0)));
    }
    List<RefState> states = new ArrayList<>(4);
    revisions.forEach(revision -> states.add(state(revision)));
    for (Revision revision : revisions) {
      Ref ref = ref(revision);
      if (ref != null && usesTip(revision)) {
        states.add(new RefState(ref.name(), ref.type(), ref.tip()));
      }
    }
    return List.copyOf(states);
  }

  private RefState state(Revision revision) {
    Ref ref = ref(revision);
    Hash start = revision.start();
    return ref == null
        ? new RefState(revision.nameOrDetached(), null, start)
        : new RefState(ref.name(), ref.type(), start == null ? ref.tip() : start);
  }

  /**
   * Rules that read {@code ref} ask whether the tip reaches the hash. See {@link AuthorizedCommit}.
   */
  private boolean usesTip(Revision revision) {
    return read.usesTips() || (revision.start() != null && exchange.caller().isLimitedByRef());
  }
}
