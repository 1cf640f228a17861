package io.refcache.api.nessie.watch;

import static io.refcache.api.http.ApiException.badRequest;

import io.quarkus.runtime.ShutdownDelayInitiatedEvent;
import io.refcache.access.Permission;
import io.refcache.api.http.Exchange;
import io.refcache.api.http.WorkerPool;
import io.refcache.api.http.WorkerPools;
import io.refcache.api.http.events.EventStream;
import io.refcache.api.nessie.Revisions;
import io.refcache.api.serving.UsageRecorder;
import io.refcache.catalog.reads.Revision;
import io.refcache.cluster.cache.RefCache;
import io.refcache.model.RepositoryException;
import io.refcache.settings.Limits;
import io.refcache.store.RefStore;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Reception;
import jakarta.inject.Singleton;
import java.util.List;

/** Serves a watch as server-sent events. */
@Singleton
public final class WatchRoute {
  private final RefStore refs;
  private final Revisions revisions;
  private final UsageRecorder usage;
  private final WorkerPool workers;
  private final Watches watches;

  WatchRoute(
      RefStore refs,
      RefCache refCache,
      Revisions revisions,
      UsageRecorder usage,
      WorkerPools workers,
      Limits limits) {
    this.workers = workers.reads();
    this.refs = refs;
    this.revisions = revisions;
    this.usage = usage;
    this.watches = new Watches(refs::find, limits.maxWatchers());
    refCache.onRelease(watches::hint);
  }

  /** {@code ref} is as the path has it. Call on the event loop. */
  public void submit(Exchange exchange, String ref) {
    exchange.refuseHead();
    Revision revision = revisions.fromPath(ref);
    workers.submit(exchange, () -> open(exchange, revision));
  }

  private void open(Exchange exchange, Revision inPath) {
    String name = inPath.name();
    String lastEvent = exchange.request().getHeader("Last-Event-ID");
    Revision known = lastEvent == null ? inPath : revisions.of(name, lastEvent);
    if (name == null || !known.steps().isEmpty()) {
      throw badRequest("A watch takes the name of a branch or tag, and may add an absolute hash");
    }
    exchange.caller().require(Permission.VIEW_REFERENCE, name);
    if (refs.find(name).isEmpty()) {
      throw RepositoryException.refNotFound(name);
    }
    watches.add(
        () -> new Watcher(name, known.start(), EventStream.begin(exchange), System.nanoTime()));
    usage.record(UsageRecorder.Use.READ, name, List.of(), exchange);
  }

  /** A clean shutdown waits for open responses, and a watch would never end by itself. */
  void beforeShutdown(
      @Observes(notifyObserver = Reception.IF_EXISTS) ShutdownDelayInitiatedEvent event) {
    watches.close();
  }

  @PreDestroy
  void close() {
    watches.close();
  }
}
