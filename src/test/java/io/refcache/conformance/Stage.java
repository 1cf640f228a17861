package io.refcache.conformance;

import io.refcache.testing.NessieProcess;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.Ports;
import io.refcache.testing.Reaper;
import io.refcache.testing.RoundRobin;
import io.refcache.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The body of {@code src/it/run}: starts the servers once, and has Maven run the suites, which
 * learn of them through CATALOG_URLS, LONE_NODE_URL and NESSIE_URL. The servers end with this JVM.
 */
final class Stage {
  private static final String USAGE =
      """
      Usage: src/it/run [OPTION...] SUITE...
      Suites: nessie iceberg rest spark; differential, alone; engines, through src/it/engines/run
        --url=URL[,URL...]  test these nodes, each as http://host:port/api/v2, and start none
        --on-nessie         test the real Nessie instead of Refcache
        --nessie-url=URL    compare with this Nessie, and start none
        -Dname=value        goes to Maven, such as -Dseed=7 -Dsequences=1
      """;

  private final Set<String> suites = new TreeSet<>();
  private final List<String> maven =
      new ArrayList<>(List.of("./mvnw", "-B", "-ntp", "--fail-at-end", "-f", "src/it/pom.xml"));
  private final Map<String, String> urls = new HashMap<>();
  private boolean onNessie;
  private final List<NodeProcess> nodes = new ArrayList<>();

  public static void main(String[] arguments) throws IOException {
    if (arguments.length > 0 && arguments[0].equals("engines")) {
      List<String> scripts = List.of(arguments).subList(1, arguments.length);
      System.exit(Engines.run(scripts) ? 0 : 1);
    }
    var stage = new Stage();
    Stream.of(arguments).forEach(stage::read);
    if (stage.suites.isEmpty()) {
      refuse("Name at least one suite.");
    }
    if (stage.suites.contains("differential") && stage.suites.size() > 1) {
      refuse("Run differential alone: it needs an empty repository.");
    }
    stage.startServers();
    System.exit(stage.runSuites() ? 0 : 1);
  }

  private void read(String argument) {
    String[] parts = argument.split("=", 2);
    if (argument.matches("nessie|iceberg|rest|differential|spark")) {
      suites.add(argument);
    } else if (argument.startsWith("--url=")) {
      urls.put("CATALOG_URLS", parts[1]);
    } else if (argument.startsWith("--nessie-url=")) {
      urls.put("NESSIE_URL", parts[1]);
    } else if (argument.equals("--on-nessie")) {
      onNessie = true;
    } else if (argument.startsWith("-D")) {
      maven.add(argument);
    } else {
      refuse("Unknown argument: " + argument);
    }
  }

  private void startServers() {
    if (!urls.containsKey("CATALOG_URLS")) {
      urls.put("CATALOG_URLS", onNessie ? startNessie() : startNodes());
    }
    if (!urls.get("CATALOG_URLS").contains(",")) {
      urls.put("LONE_NODE_URL", urls.get("CATALOG_URLS"));
    }
    if (suites.contains("differential")) {
      urls.computeIfAbsent("NESSIE_URL", unused -> startNessie());
    }
  }

  private String startNodes() {
    if (!Files.exists(NodeProcess.packagedJar())) {
      refuse("Build the service first: ./mvnw -DskipTests package");
    }
    var database = TestDatabase.create();
    var cluster = Stream.generate(() -> new NodeProcess(database)).limit(3).toList();
    nodes.addAll(cluster);
    if (suites.contains("nessie") || suites.contains("rest")) {
      var lone = new NodeProcess(TestDatabase.create());
      nodes.add(lone);
      urls.put("LONE_NODE_URL", lone.apiUrl());
      urls.put("LONE_ICEBERG_URL", lone.url() + "/iceberg");
    }
    if (suites.contains("rest")) {
      urls.put("ROUND_ROBIN_ICEBERG_URL", new RoundRobin(cluster).url() + "/iceberg");
      // The kit also asks for locations of its own choice, in the system's temporary folder.
      Path warehouse = Reaper.temporaryFolder("warehouse");
      nodes.forEach(
          node ->
              node.set("nessie.catalog.warehouses.kit.location", warehouse)
                  .set("nessie.catalog.warehouses.tmp.location", "file:/tmp"));
    }
    if (suites.contains("spark")) {
      Path warehouse = Reaper.temporaryFolder("warehouse");
      cluster.forEach(node -> node.set("nessie.catalog.warehouses.spark.location", warehouse));
    }
    NodeProcess.startAll(nodes.toArray(NodeProcess[]::new));
    nodes.forEach(NodeProcess::awaitCaching);
    return String.join(",", cluster.stream().map(NodeProcess::apiUrl).toList());
  }

  private static String startNessie() {
    var nessie = NessieProcess.launch("127.0.0.1", Ports.free(), Ports.free(), Map.of());
    return nessie.awaitReady().root() + "api/v2";
  }

  private boolean runSuites() throws IOException {
    maven.addAll(List.of("--projects", String.join(",", suites), "test"));
    if (suites.contains("spark")) {
      maven.add("-Pspark");
    }
    var builder = new ProcessBuilder(maven).inheritIO();
    builder.environment().putAll(urls);
    boolean passed = Reaper.start(builder).onExit().join().exitValue() == 0;
    for (int i = 0; i < nodes.size(); i++) {
      Path log = Path.of("src/it/target/node-" + (i + 1) + ".log");
      Files.writeString(log, nodes.get(i).log());
      double hits = nodes.get(i).metric("refcache_cache_hits_total", "cache=refs");
      System.out.printf("Node %d had %.0f ref cache hits. Its log is %s%n", i + 1, hits, log);
      // The round-robin run says nothing about a cache that was not in use.
      passed &= hits > 0 || !suites.contains("nessie");
    }
    return passed;
  }

  private static void refuse(String reason) {
    System.err.print(reason + "\n" + USAGE);
    System.exit(2);
  }
}
