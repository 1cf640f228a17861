package io.refcache.cluster.peers;

import com.google.common.collect.Comparators;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.cluster.coherence.Environment;
import io.refcache.cluster.coherence.Membership;
import io.refcache.cluster.coherence.RefEntries;
import io.refcache.cluster.coherence.Scheduler;
import io.refcache.cluster.coherence.Timing;
import io.refcache.model.Change;
import io.refcache.model.ChangeResult;
import io.refcache.model.UnavailableException;
import io.refcache.model.cluster.Member;
import io.refcache.model.cluster.MemberRole;
import io.refcache.settings.PeerSettings;
import io.refcache.store.postgres.RepositoryRow;
import io.refcache.store.postgres.connection.Database;
import io.refcache.support.Timers;
import io.refcache.support.telemetry.Traces;
import io.vertx.core.net.PemTrustOptions;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** This node among its peers: the protocol, with real threads, sockets and statements. */
public final class Cluster implements AutoCloseable {
  /** The size of the pool that {@code control} needs. */
  public static final int CONTROL_CONNECTIONS = PostgresAuthority.CONNECTIONS;

  private final UUID node = UUID.randomUUID();
  private final Timers protocolTimers = new Timers("refcache-lease");
  private final Timers slowTimers = new Timers("refcache-discovery");
  private final Timing timing;
  private final RepositoryRow repository;
  private final Tokens tokens;
  private final PeerClient client;
  private final PeerHealth health;
  private final HttpTransport transport;
  private final PostgresAuthority authority;
  private final ClusterEvents events;
  private final Membership membership;
  private final PeerRoutes routes;
  private final Discovery discovery;
  private final PeerSettings settings;
  private final MemberRole role;
  private volatile boolean leavesAtClose;

  /**
   * @param control connections that only the protocol uses
   * @param requests connections for the changes themselves
   */
  public Cluster(
      PeerSettings settings,
      MemberRole role,
      Database control,
      Database requests,
      Supplier<RefEntries> newEntries,
      MeterRegistry meters) {
    this.settings = settings;
    this.role = role;
    this.timing = new Timing(settings.leaseTerm());
    this.repository = new RepositoryRow(requests);
    this.tokens = new Tokens(settings.tokens(), repository::peerSecret, repository.peerKey());
    var earlier = new EarlierPeers(timing.term());
    this.client = new PeerClient(settings, tokens, earlier, timing.maxWait());
    this.health =
        new PeerHealth(meters, settings.lookupInterval().plus(timing.term().multipliedBy(3)));
    this.discovery = new Discovery(node, settings, InetAddress::getAllByName, client, health);
    this.transport = new HttpTransport(client, discovery, health, meters);
    this.authority = new PostgresAuthority(control, requests, earlier);
    this.events =
        new ClusterEvents(
            () ->
                slowTimers.schedule(
                    Duration.ZERO, new RepositoryRow(control)::startCacheGeneration),
            meters);
    this.membership =
        new Membership(
            node,
            role,
            timing,
            new Environment(
                authority,
                transport,
                new SystemScheduler(protocolTimers),
                UUID::randomUUID,
                newEntries,
                events));
    this.routes =
        new PeerRoutes(
            membership,
            new Admission(tokens, new Proofs(tokens), earlier, authority::read),
            meters);
    registerGauges(meters);
  }

  /** Joins, and waits a moment for that, so that a node can write as soon as it is ready. */
  public void start() {
    membership.start();
    leavesAtClose = true;
    protocolTimers.repeat(timing.term(), routes::closeChannelsNoLongerAdmitted);
    if (!settings.serviceNames().isEmpty() && role != MemberRole.TOOL) {
      slowTimers.repeat(Duration.ZERO, settings.lookupInterval(), discovery::lookUp);
    }
    awaitJoin();
  }

  public Membership membership() {
    return membership;
  }

  public ClusterEvents events() {
    return events;
  }

  public PeerRoutes routes() {
    return routes;
  }

  public Tokens tokens() {
    return tokens;
  }

  /** Says whether they differ from those in force. */
  public boolean renewTokens(List<String> configured) {
    boolean changed = tokens.renew(configured);
    if (changed) {
      routes.closeChannelsNoLongerAdmitted();
    }
    return changed;
  }

  /** Adds none, and leaves a node that would have none with those that it has. */
  public boolean withdrawTokensBut(List<String> listed) {
    List<String> left = tokens.configured().stream().filter(listed::contains).toList();
    return !left.isEmpty() && renewTokens(left);
  }

  /** Checks peers' certificates against these from the next connection on. Blocks. */
  public void trust(PemTrustOptions authorities)
      throws ExecutionException, InterruptedException, TimeoutException {
    client.trust(authorities).toCompletionStage().toCompletableFuture().get(10, TimeUnit.SECONDS);
  }

  public PeerHealth health() {
    return health;
  }

  public PeerReports reports() {
    return new PeerReports(membership, discovery, client, health);
  }

  /** Takes a change through the protocol, on the calling thread. */
  public ChangeResult apply(Change change) {
    var steps = new Mailbox();
    try (Traces.Step step = Traces.begin("change", "refs")) {
      return steps.runUntil(membership.write(change, steps));
    }
  }

  /**
   * Empties the caches of all nodes, reachable or not. Blocks for a lease term, after which each
   * has either seen the new generation in a heartbeat or lost its lease.
   */
  public void flushAll() {
    repository.startCacheGeneration();
    Duration longestTerm =
        membership.members().stream().map(Member::term).reduce(timing.term(), Comparators::max);
    try {
      Thread.sleep(longestTerm.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new UnavailableException("Interrupted before all nodes had emptied their caches.", e);
    }
  }

  /** Gives up the lease while the management port still answers, so that no writer is stalled. */
  public void stopCaching() {
    membership.stopCaching();
    awaitJoin();
  }

  /** Keeps this node's row at its end, so that it counts as lost, as if it had been killed. */
  public void endAsLost() {
    leavesAtClose = false;
  }

  private void awaitJoin() {
    long start = System.nanoTime();
    while (!membership.isJoined()
        && !membership.isDatabaseDown()
        && System.nanoTime() - start < timing.term().toNanos()) {
      LockSupport.parkNanos(1_000_000);
    }
  }

  private void registerGauges(MeterRegistry meters) {
    gauge(meters, "refcache.caching", () -> membership.session().isCaching() ? 1 : 0);
    gauge(meters, "refcache.caching.wanted", () -> role == MemberRole.CANDIDATE ? 1 : 0);

    gauge(meters, "refcache.holds.active", () -> membership.session().guard().holdCount());
    gauge(
        meters,
        "refcache.lease.remaining.seconds",
        () -> Math.max(0, membership.session().leaseRemaining().toMillis() / 1e3));
    gauge(meters, "refcache.peers", () -> countPeers(true), "state", "reachable");
    gauge(meters, "refcache.peers", () -> countPeers(false), "state", "unreachable");
  }

  private long countPeers(boolean reachable) {
    return membership.peers().filter(member -> transport.isReachable(member) == reachable).count();
  }

  private static void gauge(
      MeterRegistry meters, String name, Supplier<Number> value, String... tags) {
    Gauge.builder(name, value).tags(tags).register(meters);
  }

  /** Leaves the members table. If that fails, the others remove the row after its term. */
  @Override
  public void close() {
    if (leavesAtClose) {
      membership
          .leave()
          .handle((table, failure) -> true)
          .completeOnTimeout(false, timing.term().toMillis(), TimeUnit.MILLISECONDS)
          .join();
    }
    slowTimers.close();
    protocolTimers.close();
    authority.close();
    client.close();
  }

  private record SystemScheduler(Timers timers) implements Scheduler {
    @Override
    public long nanoTime() {
      return System.nanoTime();
    }

    @Override
    public void schedule(Duration delay, Runnable task) {
      timers.schedule(delay, task);
    }
  }
}
