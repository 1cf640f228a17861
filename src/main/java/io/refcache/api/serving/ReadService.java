package io.refcache.api.serving;

import static java.util.Objects.requireNonNull;

import io.refcache.access.Permission;
import io.refcache.api.http.Answer;
import io.refcache.api.http.BodyWriter;
import io.refcache.api.http.ChargedBuffer;
import io.refcache.api.http.Exchange;
import io.refcache.api.http.StreamedResponse;
import io.refcache.api.http.WorkerPool;
import io.refcache.api.http.WorkerPools;
import io.refcache.catalog.Repository;
import io.refcache.catalog.reads.Revision;
import io.refcache.cluster.cache.RefCache;
import io.refcache.cluster.cache.results.Computed;
import io.refcache.cluster.cache.results.Result;
import io.refcache.cluster.cache.results.ResultCache;
import io.refcache.cluster.cache.results.ResultKey;
import io.refcache.cluster.cache.results.ResultKind.Cost;
import io.refcache.model.RefLookup;
import io.refcache.model.RepositoryException;
import io.refcache.settings.Limits;
import io.refcache.store.Horizon;
import io.refcache.store.RefStore;
import io.refcache.support.MemoryAccount;
import io.vertx.core.MultiMap;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.projectnessie.model.ContentKey;

/**
 * The cached read, which every read of every protocol takes.
 *
 * <ol>
 *   <li>The read's names are looked up: in the ref cache or, by {@link RefWaiters}, in the
 *       database.
 *   <li>Their state, the arguments and the caller's view make the key of the result.
 *   <li>A cached result is sent from the event loop. It needs no check of permissions, because it
 *       was computed for the same view.
 *   <li>On a miss, {@link #compute} authorizes the read and has the protocol compute its body.
 * </ol>
 */
@Singleton
public final class ReadService {
  /** A body that grows past this is streamed. */
  private static final long LARGEST_KEPT_BYTES =
      Math.min(8L << 20, Math.max(256L << 10, Runtime.getRuntime().maxMemory() / 512));

  private final Repository repository;
  private final Horizon horizon;
  private final RefCache refCache;
  private final RefWaiters waiters;
  private final BusyRefs busyRefs;
  private final ResultCache<Result> results;
  private final UsageRecorder usage;
  private final WorkerPools workers;

  ReadService(
      Repository repository,
      Horizon horizon,
      RefCache refCache,
      RefStore refs,
      ResultCache<Result> results,
      UsageRecorder usage,
      WorkerPools workers,
      Limits limits) {
    this.repository = repository;
    this.horizon = horizon;
    this.refCache = refCache;
    this.busyRefs = new BusyRefs(refCache);
    this.results = results;
    this.usage = usage;
    this.workers = workers;
    this.waiters =
        new RefWaiters(
            refs, refCache, workers.lookups(), limits.maxQueuedRequests(), this::advance);
  }

  /** Call on the event loop. */
  public void answer(Exchange exchange, Read<BodyWriter> read) {
    advance(new PendingRead(exchange, read, null), true);
  }

  /**
   * As {@link #answer}, for an answer that takes more than the commit, such as a file that it
   * points to. {@code next} gets the read's result, on the event loop, and must answer.
   */
  public <T extends Result> void resolve(
      Exchange exchange, Read<T> read, Class<T> type, Consumer<T> next) {
    advance(new PendingRead(exchange, read, result -> next.accept(type.cast(result))), true);
  }

  /**
   * As {@link #resolve}, for a read of one revision whose result shows nothing but {@code key}: not
   * the tip, and no other key. Commits to other keys neither delay it nor outdate its result.
   */
  public <T extends Result> void resolveKey(
      Exchange exchange, Read<T> read, ContentKey key, Class<T> type, Consumer<T> next) {
    var pending = new PendingRead(exchange, read, result -> next.accept(type.cast(result)));
    Revision revision = read.revisions().get(0);
    String name = revision.nameOrDetached();
    RefLookup tip = revision.isPlainName() ? refCache.peekFor(name, key) : null;
    if (tip != null) {
      pending.found(name, tip);
      pending.outlastsCommits = true;
    }
    advance(pending, true);
  }

  /** Answers from memory, or queues the read for what it lacks. Never blocks. */
  private void advance(PendingRead pending, boolean onEventLoop) {
    for (String name = pending.unknownName(); name != null; name = pending.unknownName()) {
      RefLookup cached = refCache.peek(name);
      if (cached == null) {
        waiters.add(name, pending);
        return;
      }
      pending.found(name, cached);
    }
    Optional<ResultKey> key = pending.key(refCache);
    Result hit = key.isPresent() ? results.peek(key.get()) : null;
    if (hit != null) {
      send(pending, hit, onEventLoop);
      return;
    }
    // Each commit makes new results of all that show the tip, and nearly all need no query.
    key.filter(unused -> pending.cost() == Cost.NO_OBJECT || pending.cost() == Cost.ONE_KEY)
        .flatMap(
            cheap ->
                results.getFromMemory(
                    cheap,
                    pending.outlastsCommits
                        || !busyRefs.contains(pending.read.revisions().get(0).nameOrDetached()),
                    () -> compute(pending, key)))
        .ifPresentOrElse(computed -> send(pending, computed, onEventLoop), () -> queue(pending));
  }

  private void queue(PendingRead pending) {
    WorkerPool pool =
        switch (pending.cost()) {
          case NO_OBJECT -> workers.lookups();
          case FILES -> workers.files();
          default -> workers.reads();
        };
    pool.submit(
        pending.exchange,
        () -> {
          Optional<ResultKey> key = pending.key(refCache);
          Supplier<Computed<Result>> compute = () -> compute(pending, key);
          send(pending, key.isPresent() ? results.get(key.get(), compute) : compute.get(), false);
        });
  }

  private Computed<Result> compute(PendingRead pending, Optional<ResultKey> key) {
    Exchange exchange = pending.exchange;
    List<Revision> revisions = pending.read.revisions();
    Consumer<String> requireView =
        name -> exchange.caller().require(Permission.VIEW_REFERENCE, name);
    // Before all else, so that no other refusal tells whether a hidden ref exists.
    if (!revisions.isEmpty()) {
      requireView.accept(revisions.get(0).nameOrDetached());
    }
    String missing = pending.missingName();
    if (missing != null) {
      requireView.accept(missing);
      return new Computed.Complete<>(
          Answer.ofError(
              RepositoryException.refNotFound(missing),
              exchange.protocol(),
              MultiMap.caseInsensitiveMultiMap()));
    }
    for (int i = 1; i < revisions.size(); i++) {
      requireView.accept(revisions.get(i).nameOrDetached());
    }
    var context = new ReadContext(repository, horizon, pending);
    key.ifPresent(asked -> exchange.misses().missed(results.whyComputed(asked)));
    Object value = pending.read.body().apply(context);
    // Only now, since an attempt on the event loop may be abandoned.
    key.ifPresent(results::noteComputed);
    if (!(value instanceof BodyWriter body)) {
      return new Computed.Complete<>(new Resolution((Result) value, List.copyOf(context.tables())));
    }
    var out = new ChargedBuffer(MemoryAccount.current());
    if (!body.fill(out, LARGEST_KEPT_BYTES)) {
      Answer answer = Answer.ofRead(out.drain(), context.tables());
      return context.isLasting()
          ? new Computed.Complete<>(answer)
          : new Computed.Streaming<>(() -> send(pending, answer, false));
    }
    var stream =
        new StreamedResponse(
            exchange, workers.reads(), out, body, () -> recordUse(pending, context.tables()));
    // The headers go out before the body is known, so the ETag comes from the key.
    return new Computed.Streaming<>(
        () -> stream.send(key.map(ResultKey::portableName).orElse(null)));
  }

  private void send(PendingRead pending, Computed<Result> computed, boolean onEventLoop) {
    if (computed instanceof Computed.Complete<Result> complete) {
      send(pending, complete.result(), onEventLoop);
    } else {
      ((Computed.Streaming<Result>) computed).send().run();
    }
  }

  private void send(PendingRead pending, Result result, boolean onEventLoop) {
    if (result instanceof Resolution resolution) {
      recordUse(pending, resolution.tables());
      Runnable next =
          () ->
              pending.exchange.attempt(
                  () -> requireNonNull(pending.next).accept(resolution.value()));
      if (onEventLoop) {
        next.run();
      } else {
        pending.exchange.onEventLoop(next);
      }
      return;
    }
    Answer answer = (Answer) result;
    if (answer.status() == 200) {
      recordUse(pending, answer.tables());
    }
    if (onEventLoop) {
      pending.exchange.sendNow(answer);
    } else {
      pending.exchange.send(answer);
    }
  }

  /** The tables belong to the first revision. A ref that is named twice counts once. */
  private void recordUse(PendingRead pending, List<ContentKey> tables) {
    List<Revision> revisions = pending.read.revisions();
    for (int i = 0; i < revisions.size(); i++) {
      String name = revisions.get(i).name();
      if (i == 0
          ? name != null || !tables.isEmpty()
          : name != null && !name.equals(revisions.get(0).name())) {
        usage.record(UsageRecorder.Use.READ, name, i == 0 ? tables : List.of(), pending.exchange);
      }
    }
  }
}
