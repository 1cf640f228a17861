package io.refcache;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.refcache.cluster.node.Node;
import java.sql.PreparedStatement;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(location -> !location.contains("test-classes"))
          .importPackages("io.refcache");

  @Test
  void eachPackageUsesOnlyWhatItMay() {
    Map<String, String> uses = new LinkedHashMap<>();
    // Starts a node or a command, and so sees all.
    uses.put("server", "cli api tools usage cluster catalog access store settings support model");
    uses.put("cli", "api tools iceberg usage cluster catalog access store settings model");
    // Serves what is below. Work on a whole repository never runs in a request.
    uses.put("api", "iceberg usage cluster catalog access store settings support model");
    uses.put("tools", "iceberg cluster catalog access store settings support model");
    uses.put("iceberg", "cluster catalog access store settings support model");
    uses.put("usage", "cluster catalog store settings support model");
    // The cache decorates the stores, and knows nothing of tables.
    uses.put("cluster", "catalog store settings support model");
    // Written as if no cache existed, and no caller had fewer rights than another.
    uses.put("catalog", "store support model");
    uses.put("access", "store settings support model");
    uses.put("store", "support model");
    uses.put("settings", "support");
    uses.put("support", "model");
    uses.put("model", "");

    classes().should().resideInAnyPackage(packages(List.copyOf(uses.keySet()))).check(PRODUCT);
    uses.forEach(
        (user, allowed) -> {
          List<String> others = new ArrayList<>(uses.keySet());
          others.removeAll(List.of((user + " " + allowed).split(" ", -1)));
          assertUnaware(List.of(user), others);
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"cluster", "catalog", "iceberg", "tools", "store.postgres"})
  void thePartsOfAPackageFormNoCircle(String name) {
    slices().matching("io.refcache." + name + ".(*)..").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void servingKnowsNoProtocol() {
    assertUnaware(List.of("api.http"), List.of("api.serving"));
    assertUnaware(
        List.of("api.http", "api.serving"),
        List.of("api.nessie", "api.usage", "api.history", "api.access", "api.iceberg"));
  }

  /** The usage routes extend Nessie's API, with its keys and its error body. */
  @Test
  void noProtocolKnowsAnother() {
    assertUnaware(List.of("api.nessie"), List.of("api.usage", "api.history", "api.iceberg"));
    assertUnaware(List.of("api.history"), List.of("api.iceberg", "api.nessie.v1", "api.nessie.v2"));
    assertUnaware(List.of("api.ui"), List.of("api.serving", "catalog"));
    assertUnaware(List.of("api.iceberg"), List.of("api.nessie", "api.usage", "api.history"));
    assertUnaware(
        List.of("api.usage"),
        List.of("api.nessie.trees", "api.nessie.v1", "api.nessie.v2", "api.nessie.watch"));
    assertUnaware(List.of("api.nessie.trees"), List.of("api.nessie.v1", "api.nessie.v2"));
  }

  @Test
  void onlyWhatStartsANodeSeesAllOfIt() {
    classes()
        .that()
        .belongToAnyOf(Node.class)
        .should()
        .onlyHaveDependentClassesThat()
        .resideInAnyPackage(packages(List.of("cluster.node", "server", "cli")))
        .check(PRODUCT);
  }

  @Test
  void sqlStaysInOnePackage() {
    noClasses()
        .that()
        .resideOutsideOfPackages(packages(List.of("store.postgres", "store.embedded")))
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(Statement.class, PreparedStatement.class)
        .check(PRODUCT);
  }

  @Test
  void theRepositoryKnowsNoCache() {
    assertUnaware(
        List.of("iceberg.tables", "iceberg.merge", "catalog"),
        List.of("cluster", "store.postgres"));
  }

  /** Only the node, which puts all together, knows the repository. */
  @Test
  void theCacheKnowsNoRepository() {
    assertUnaware(
        List.of("cluster.cache", "cluster.coherence", "cluster.peers", "cluster.redis"),
        List.of("catalog"));
  }

  @Test
  void theProtocolHasNoInputOutputOrClockOfItsOwn() {
    classes()
        .that()
        .resideInAPackage("io.refcache.cluster.coherence")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "io.refcache.cluster.coherence",
            "io.refcache.model..",
            "java.lang..",
            "java.time",
            "java.util..",
            "org.jspecify..")
        .check(PRODUCT);
    noClasses()
        .that()
        .resideInAPackage("io.refcache.cluster.coherence")
        .should()
        .callMethod(System.class, "nanoTime")
        .orShould()
        .callMethod(System.class, "currentTimeMillis")
        .check(PRODUCT);
  }

  private static void assertUnaware(List<String> these, List<String> ofThose) {
    noClasses()
        .that()
        .resideInAnyPackage(packages(these))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(packages(ofThose))
        .check(PRODUCT);
  }

  private static String[] packages(List<String> names) {
    return names.stream().map(name -> "io.refcache." + name + "..").toArray(String[]::new);
  }
}
