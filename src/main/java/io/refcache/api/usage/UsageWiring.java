package io.refcache.api.usage;

import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.vertx.http.runtime.VertxHttpConfig;
import io.refcache.api.serving.UsageRecorder;
import io.refcache.catalog.Repository;
import io.refcache.cluster.peers.Cluster;
import io.refcache.cluster.redis.RedisLink;
import io.refcache.model.RepositoryDescription;
import io.refcache.settings.Settings;
import io.refcache.store.RefStore;
import io.refcache.store.postgres.connection.Database;
import io.refcache.usage.NotCounting;
import io.refcache.usage.UsageCounts;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Reception;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Starts and stops counting. */
@Singleton
final class UsageWiring {

  private final @Nullable UsageCounts counts;
  private final BooleanSupplier finish;
  private final Cluster cluster;

  UsageWiring(
      Database database,
      Cluster cluster,
      Optional<RedisLink> redis,
      Settings settings,
      MeterRegistry meters) {
    this.cluster = cluster;
    this.counts =
        settings.usage().enabled()
            ? new UsageCounts(database, redis.orElse(null), settings.usage(), meters)
            : null;
    if (counts != null) {
      counts.start();
    }
    this.finish = counts != null ? counts::finish : new NotCounting(database)::finish;
  }

  @Produces
  @Singleton
  UsageRecorder recorder(VertxHttpConfig http) {
    return counts == null
        ? (use, ref, tables, exchange) -> {}
        : new Recorder(counts, http.proxy().proxyAddressForwarding());
  }

  /** Empty if counting is off. */
  @Produces
  @Singleton
  Optional<UsageAnswers> answers(
      Database database, RefStore refs, Repository repository, RepositoryDescription description) {
    return Optional.ofNullable(counts)
        .map(on -> new UsageAnswers(on, database, refs, repository, description.defaultBranch()));
  }

  /** The event comes after the last request has been answered, and before the node is closed. */
  void finish(@Observes(notifyObserver = Reception.IF_EXISTS) ShutdownEvent event) {
    if (!finish.getAsBoolean()) {
      // That is how the database learns that counts are missing.
      cluster.endAsLost();
    }
  }
}
