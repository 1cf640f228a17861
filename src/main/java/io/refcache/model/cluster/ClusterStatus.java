package io.refcache.model.cluster;

import io.refcache.model.MaintenanceRun;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The serving nodes as one of them sees them. It names no ref. Its JSON is public, and passes
 * between adjacent releases: fields are only added, and readers ignore those they do not know.
 *
 * @param databaseUp for the node that was asked
 * @param sampleMillis the time between two samples of a node's history
 * @param nodes the members; a lost node is not among them
 * @param lostNodes last seen first
 * @param lostNodesKnown false if the asked node could not look them up, so that some may be missing
 * @param pastHistories of the nodes that were busy lately and have no report here, lost or not
 * @param reads of all nodes that have reported; null from a release before 0.3.0
 * @param maintenance null if none has run
 */
public record ClusterStatus(
    int format,
    boolean databaseUp,
    long sampleMillis,
    List<Node> nodes,
    List<LostNode> lostNodes,
    boolean lostNodesKnown,
    List<PastHistory> pastHistories,
    @Nullable Reads reads,
    @Nullable MaintenanceRun maintenance) {
  public static final int FORMAT = 1;

  /** Where the management port serves it. */
  public static final String PATH = "/status/cluster.json";

  public enum State {
    CACHING,
    /** It should cache refs, and reads them from the database for now. */
    NOT_CACHING,
    /** Its settings turn the ref cache off. */
    CACHE_OFF,
    /** It is in the members table, but gave the asked node no report. */
    UNREACHABLE
  }

  /**
   * One serving node.
   *
   * @param self whether it is the one that was asked
   * @param reason why it is in that state, for people; empty if it caches
   * @param report null if it is unreachable
   */
  public record Node(
      UUID id,
      @Nullable String address,
      boolean self,
      State state,
      String reason,
      @Nullable Report report) {}

  /**
   * A node that left the members without saying so, and has not returned.
   *
   * @param lastSeen its last heartbeat by the database's clock, in ISO 8601
   * @param silentMillis the time since then
   * @param reason for people
   */
  public record LostNode(
      UUID id, @Nullable String address, String lastSeen, long silentMillis, String reason) {
    public String name() {
      return address != null ? address : id.toString();
    }

    public LostNode after(long millis) {
      return new LostNode(id, address, lastSeen, silentMillis + millis, reason);
    }
  }

  /** A node's samples, oldest first, of which the last was taken {@code ageMillis} ago. */
  public record PastHistory(UUID id, long ageMillis, List<Sample> history) {
    public PastHistory after(long millis) {
      return new PastHistory(id, ageMillis + millis, history);
    }
  }

  /**
   * What a node says of itself. Counts run from its start.
   *
   * @param databaseUp whether the database takes its reads and writes
   * @param databaseProblem why not, for people; empty if it does
   * @param history the latest samples, oldest first
   * @param problems the peers and service names that it cannot reach, each with the cause
   * @param traffic over the time of the history; null from a release before 0.3.0
   */
  public record Report(
      boolean databaseUp,
      String databaseProblem,
      long uptimeSeconds,
      long leaseRemainingMillis,
      long leaseTermMillis,
      long refTtlMillis,
      long negativeTtlMillis,
      long commits,
      List<Cache> caches,
      List<Sample> history,
      List<String> problems,
      @Nullable Traffic traffic) {}

  /**
   * The requests of one node.
   *
   * @param hits reads that needed neither the database nor storage
   * @param misses the other reads, by cause
   * @param times for each route, how many requests took up to so many microseconds, and more than
   *     the bound before
   */
  public record Traffic(long hits, Map<String, Long> misses, Map<String, Map<Long, Long>> times) {}

  /**
   * The traffic of all nodes, summed up for people.
   *
   * @param advice whether more memory or a longer TTL would help
   * @param routes the busiest first
   */
  public record Reads(long hits, Map<String, Long> misses, String advice, List<Route> routes) {}

  /** Its times are upper bounds, and null if they are beyond what is told apart. */
  public record Route(
      String name, long requests, @Nullable Double medianMillis, @Nullable Double p99Millis) {}

  public record Cache(
      String name, long hits, long misses, long entries, long bytes, long capacityBytes) {}

  /**
   * What happened in {@code millis}. Hits and misses are by the cache's name, and under {@code
   * reads} for whole requests.
   */
  public record Sample(
      long millis,
      long commits,
      long storageCalls,
      Map<String, Long> hits,
      Map<String, Long> misses) {}
}
