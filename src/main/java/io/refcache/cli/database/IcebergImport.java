package io.refcache.cli.database;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import io.refcache.api.nessie.Keys;
import io.refcache.cli.Addresses;
import io.refcache.cli.CommandContext;
import io.refcache.cli.CommandFailure;
import io.refcache.cli.TokenOptions;
import io.refcache.cli.output.Terminal;
import io.refcache.cli.output.Text;
import io.refcache.iceberg.IcebergCatalog;
import io.refcache.tools.MaintenanceException;
import io.refcache.tools.Progress;
import io.refcache.tools.iceberg.CatalogImport;
import io.refcache.tools.iceberg.CatalogImport.Outcome;
import io.refcache.tools.iceberg.RestSource;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.ContentKey;
import picocli.CommandLine.Option;

/** The part of {@code import} that takes an Iceberg REST catalog. */
final class IcebergImport {
  private static final int MOST_NAMED = 50;

  @Option(
      names = "--from-iceberg",
      paramLabel = "URL",
      description =
          "An Iceberg REST catalog, such as https://polaris/api/catalog. Its tables are registered, and no file is copied.")
  @Nullable String url;

  @Option(names = "--warehouse", paramLabel = "NAME", description = "That catalog's warehouse.")
  @Nullable String warehouse;

  @Option(
      names = "--property",
      paramLabel = "NAME=VALUE",
      description =
          "A property of Iceberg's Java client for that catalog, such as scope=PRINCIPAL_ROLE:ALL.")
  List<String> properties = new ArrayList<>();

  @Option(
      names = "--properties",
      paramLabel = "FILE",
      description = "More of those, in a file. Put secrets there, such as credential=ID:SECRET.")
  @Nullable Path propertiesFile;

  @Option(
      names = "--ref",
      paramLabel = "BRANCH",
      description = "Gets that catalog's tables. Default: the default branch.")
  @Nullable String branch;

  @Option(
      names = "--theirs",
      paramLabel = "NAME",
      description = "Takes that catalog's state of a table that has changed here. May be repeated.")
  List<String> theirs = new ArrayList<>();

  @Option(
      names = "--dry-run",
      description = "Says what that catalog would bring, and changes nothing.")
  boolean dryRun;

  /** Whether any option is given that only {@code --from-iceberg} takes. */
  boolean hasDetails() {
    return dryRun
        || !theirs.isEmpty()
        || !properties.isEmpty()
        || Stream.of(warehouse, propertiesFile, branch).anyMatch(Objects::nonNull);
  }

  void run(
      String address, TokenOptions token, CommandContext context, Progress progress, Terminal out)
      throws Exception {
    Set<ContentKey> forced = theirs.stream().map(name -> Keys.parse(name.strip())).collect(toSet());
    CatalogImport.Report report;
    try (var source =
        new RestSource(Addresses.root(address, "/v1(/config)?"), allProperties(), token::read)) {
      CommandContext.Work<CatalogImport.Report> work =
          stores ->
              CatalogImport.run(
                  IcebergCatalog.offline(stores, context.settings()),
                  source,
                  new CatalogImport.Options(
                      branch == null ? stores.description().defaultBranch() : branch.strip(),
                      forced,
                      dryRun),
                  progress);
      report = context.onAnyRepository(work);
    }
    out.json(report);
    print(report, out);
  }

  private Map<String, String> allProperties() throws IOException {
    var inFile = new Properties();
    if (propertiesFile != null) {
      inFile.load(new StringReader(Files.readString(propertiesFile).replace("\uFEFF", "")));
    }
    Map<String, String> all = new HashMap<>(Maps.fromProperties(inFile));
    for (String property : properties) {
      String[] parts = property.split("=", 2);
      if (parts.length < 2) {
        // Not quoted, since it may be a secret.
        throw new MaintenanceException("Each --property must be NAME=VALUE.");
      }
      all.put(parts[0].strip(), parts[1]);
    }
    Optional.ofNullable(warehouse).ifPresent(name -> all.put("warehouse", name));
    all.replaceAll((name, value) -> value.strip());
    return all;
  }

  private static void print(CatalogImport.Report report, Terminal out) {
    List<CatalogImport.Line> notable =
        report.differences().stream()
            .filter(line -> line.outcome() != Outcome.ADDED)
            .sorted(Comparator.comparing(line -> !line.outcome().isFailure()))
            .toList();
    out.table(
        Terminal.heading("NAME", "OUTCOME"),
        notable.stream()
            .limit(MOST_NAMED)
            .map(line -> List.of(line.name(), words(line.outcome()), line.detail()))
            .toList());
    if (notable.size() > MOST_NAMED) {
      out.line("and %,d more, which --json lists".formatted(notable.size() - MOST_NAMED));
    }
    Map<Outcome, Long> counts =
        report.differences().stream()
            .collect(groupingBy(CatalogImport.Line::outcome, TreeMap::new, Collectors.counting()));
    out.line(
        "The source has %s, %s and %s: %,d the same here%s.%s"
            .formatted(
                Text.count(report.namespaces(), "namespace"),
                Text.count(report.tables(), "table"),
                Text.count(report.views(), "view"),
                report.same(),
                counts.entrySet().stream()
                    .map(count -> ", %,d %s".formatted(count.getValue(), words(count.getKey())))
                    .collect(joining()),
                report.dryRun() ? " This was a dry run, which changed nothing." : ""));
    long failed = notable.stream().filter(line -> line.outcome().isFailure()).count();
    if (failed > 0) {
      throw CommandFailure.inResult(
          Text.count(failed, "name")
              + " could not be imported."
              + (counts.containsKey(Outcome.CHANGED_ON_BOTH_SIDES)
                  ? " For one that changed on both sides, --theirs NAME gives up the changes here."
                  : ""));
    }
  }

  private static String words(Outcome outcome) {
    return outcome.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
