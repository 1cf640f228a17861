package io.refcache.cli.remote;

import com.google.common.collect.Maps;
import io.refcache.cli.Addresses;
import io.refcache.cli.CommandContext;
import io.refcache.cli.CommandFailure;
import io.refcache.cli.HttpCall;
import io.refcache.cli.Task;
import io.refcache.cli.TokenOptions;
import io.refcache.cli.output.Json;
import io.refcache.cli.output.Terminal;
import io.refcache.cli.output.Text;
import io.refcache.model.MaintenanceRun;
import io.refcache.model.cluster.ClusterStatus;
import io.refcache.tools.MaintenanceException;
import io.vertx.core.json.JsonObject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "status", description = "Prints what the status page shows. It asks one node.")
public final class StatusCommand extends Task {
  @Option(
      names = "--url",
      paramLabel = "URL",
      description = "A node's management port. Default: http://127.0.0.1:9000.")
  String url = "http://127.0.0.1:9000";

  @Mixin TokenOptions token = new TokenOptions();

  @Override
  protected void run(CommandContext context, Terminal out) {
    String root = Addresses.root(url, "/status");
    ClusterStatus cluster = Json.bind(get(root + ClusterStatus.PATH), ClusterStatus.class);
    out.line("The database is " + (cluster.databaseUp() ? "up." : "DOWN."));
    if (!cluster.lostNodes().isEmpty()) {
      int lost = cluster.lostNodes().size();
      out.line(Text.count(lost, "node") + (lost == 1 ? " is LOST." : " are LOST."));
    }
    if (!cluster.lostNodesKnown()) {
      out.line("This node cannot look up lost nodes.");
    }
    out.line(describe(cluster.maintenance()));
    printNodes(cluster, out);
    if (cluster.reads() != null) {
      printReads(cluster.reads(), out);
    }
    JsonObject refs;
    try {
      refs = get(root + "/status/refs.json");
      printRefs(
          "BUSIEST OF ALL TIME",
          Json.objects(refs, "busiest"),
          refs.getJsonObject("moreBusiest"),
          out);
      printRefs("IDLE", Json.objects(refs, "idle"), refs.getJsonObject("moreIdle"), out);
      if (refs.getBoolean("limitedByRules", false)) {
        out.line();
        out.line("Only refs that you may view are listed.");
      }
    } catch (MaintenanceException e) {
      // They need the database and perhaps a token; the rest is of use without either.
      refs = JsonObject.of("error", e.getMessage());
      out.line();
      out.line("Refs are not shown. " + e.getMessage());
    }
    out.json(Map.of("cluster", cluster, "refs", refs.getMap()));
  }

  private static String describe(@Nullable MaintenanceRun run) {
    return run == null
        ? "'refcache maintain' has not run."
        : "Maintenance %s at %s: %s."
            .formatted(
                !run.succeeded() ? "FAILED" : run.dryRun() ? "only reported" : "ran",
                Instant.ofEpochSecond(run.endedAt()),
                run.summary());
  }

  private JsonObject get(String address) {
    try {
      return HttpCall.get(address, token.read()).json();
    } catch (CommandFailure e) {
      // The exit status of this command is 1 whatever the cause.
      throw new MaintenanceException(String.valueOf(e.getMessage()), e);
    }
  }

  private static void printNodes(ClusterStatus cluster, Terminal out) {
    var states = new ArrayList<List<String>>();
    var caches = new ArrayList<List<String>>();
    var problems = new ArrayList<String>();
    for (ClusterStatus.Node node : cluster.nodes()) {
      String name = Objects.requireNonNullElse(node.address(), node.id().toString());
      String state = node.state().name().toLowerCase(Locale.ROOT).replace('_', ' ');
      if (!node.reason().isEmpty()) {
        problems.add(name + ": " + node.reason());
      }
      ClusterStatus.Report report = node.report();
      if (report == null) {
        states.add(List.of(name, state, "-", "-", "-", "-"));
        continue;
      }
      if (!report.databaseProblem().isEmpty()) {
        problems.add(name + ": " + report.databaseProblem());
      }
      long millis = recently(report, ClusterStatus.Sample::millis);
      states.add(
          List.of(
              name,
              state,
              Text.duration(report.leaseRemainingMillis()),
              Text.duration(report.refTtlMillis()),
              Text.duration(report.negativeTtlMillis()),
              ratio(1000 * recently(report, ClusterStatus.Sample::commits), millis, "")));
      report.caches().forEach(cache -> caches.add(describeCache(name, cache, report)));
      report.problems().forEach(problem -> problems.add(name + ": " + problem));
    }
    for (ClusterStatus.LostNode lost : cluster.lostNodes()) {
      states.add(List.of(lost.name(), "lost", "-", "-", "-", "-"));
      String silence = Text.duration(lost.silentMillis() / 1000 * 1000);
      problems.add(
          "%s: last seen %s ago, at %s; %s"
              .formatted(lost.name(), silence, lost.lastSeen(), lost.reason()));
    }
    out.line();
    out.table(
        Terminal.heading("NODE", "STATE", "LEASE", "TTL", "NEGATIVE TTL", "COMMITS/S"), states);
    problems.forEach(out::line);
    out.line();
    out.table(Terminal.heading("NODE", "CACHE", "RECENT HITS", "ENTRIES", "MEMORY"), caches);
  }

  private static void printReads(ClusterStatus.Reads reads, Terminal out) {
    long all = reads.hits() + reads.misses().values().stream().mapToLong(Long::longValue).sum();
    out.line();
    out.line(reads.advice());
    if (reads.routes().isEmpty()) {
      return;
    }
    var outcomes = new ArrayList<List<String>>();
    outcomes.add(List.of("from memory", ratio(100 * reads.hits(), all, " %")));
    Maps.filterValues(reads.misses(), count -> count > 0)
        .forEach(
            (cause, count) ->
                outcomes.add(
                    List.of("missed: " + cause.replace('_', ' '), ratio(100 * count, all, " %"))));
    out.line();
    out.table(Terminal.heading("RECENT READS", "SHARE"), outcomes);
    out.line();
    out.table(
        Terminal.heading("ROUTE", "REQUESTS", "HALF WITHIN", "99 % WITHIN"),
        reads.routes().stream()
            .map(
                route ->
                    List.of(
                        route.name(),
                        Long.toString(route.requests()),
                        bound(route.medianMillis()),
                        bound(route.p99Millis())))
            .toList());
  }

  private static String bound(@Nullable Double millis) {
    return millis == null ? "over 5 s" : millis + " ms";
  }

  private static List<String> describeCache(
      String node, ClusterStatus.Cache cache, ClusterStatus.Report report) {
    long hits = recently(report, sample -> sample.hits().getOrDefault(cache.name(), 0L));
    long misses = recently(report, sample -> sample.misses().getOrDefault(cache.name(), 0L));
    return List.of(
        node,
        cache.name(),
        ratio(100 * hits, hits + misses, " %"),
        Long.toString(cache.entries()),
        Text.size(cache.bytes()) + " of " + Text.size(cache.capacityBytes()));
  }

  private static void printRefs(
      String title, List<JsonObject> refs, JsonObject more, Terminal out) {
    var rows = new ArrayList<List<String>>();

    for (JsonObject ref : refs) {
      rows.add(
          List.of(
              ref.getString("name"),
              ref.getString("reads"),
              ref.getString("commits"),
              Text.duration(1000 * ref.getLong("idleSeconds"))));
    }
    if (!refs.isEmpty()) {
      out.line();
      out.table(Terminal.heading(title, "READS", "COMMITS", "IDLE FOR"), rows);
    }
    if (more.getInteger("count") > 0) {
      String bound = more.getBoolean("atLeast") ? "at least " : "";
      out.line("and " + bound + more.getInteger("count") + " more");
    }
  }

  /** The sum over the time that the page's charts show. */
  private static long recently(
      ClusterStatus.Report report, ToLongFunction<ClusterStatus.Sample> amount) {
    return report.history().stream().mapToLong(amount).sum();
  }

  private static String ratio(long amount, long whole, String unit) {
    return whole == 0 ? "-" : String.format(Locale.ROOT, "%.1f%s", (double) amount / whole, unit);
  }
}
