package io.refcache;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.refcache.node.Node;
import java.sql.PreparedStatement;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  /** Calls run down this list, never back up. */
  private static final List<String> LAYERS =
      List.of(
          "server",
          "cli",
          "admin",
          "api",
          "gc",
          "tables",
          "warehouse",
          "access",
          "cel",
          "maintenance",
          "usage",
          "node",
          "repository",
          "index",
          "cache",
          "peers",
          "coherence",
          "redis",
          "store",
          "embedded",
          "settings",
          "support",
          "telemetry",
          "model");

  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(location -> !location.contains("test-classes"))
          .importPackages("io.refcache");

  @Test
  void callsRunDownwards() {
    classes().should().resideInAnyPackage(packages(LAYERS)).check(PRODUCT);
    for (int i = 1; i < LAYERS.size(); i++) {
      assertUnaware(LAYERS.subList(i, LAYERS.size()), List.of(LAYERS.get(i - 1)));
    }
  }

  @Test
  void servingKnowsNoProtocol() {
    assertUnaware(List.of("api.http"), List.of("api.serving"));
    assertUnaware(
        List.of("api.http", "api.serving"),
        List.of("api.nessie", "api.usage", "api.extensions", "api.iceberg"));
  }

  /** The usage routes extend Nessie's API, with its keys and its error body. */
  @Test
  void noProtocolKnowsAnother() {
    assertUnaware(List.of("api.nessie"), List.of("api.usage", "api.extensions", "api.iceberg"));
    assertUnaware(
        List.of("api.extensions"), List.of("api.iceberg", "api.nessie.v1", "api.nessie.v2"));
    assertUnaware(List.of("api.ui"), List.of("api.serving", "repository"));
    assertUnaware(List.of("api.iceberg"), List.of("api.nessie", "api.usage", "api.extensions"));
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
        .resideInAnyPackage(packages(List.of("node", "server", "cli")))
        .check(PRODUCT);
  }

  @Test
  void sqlStaysInOnePackage() {
    noClasses()
        .that()
        .resideOutsideOfPackages(packages(List.of("store.postgres", "embedded")))
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(Statement.class, PreparedStatement.class)
        .check(PRODUCT);
  }

  @Test
  void theRepositoryKnowsNoCache() {
    assertUnaware(
        List.of("tables", "repository", "index"),
        List.of("cache", "peers", "coherence", "store.postgres"));
  }

  @Test
  void theProtocolHasNoInputOutputOrClockOfItsOwn() {
    classes()
        .that()
        .resideInAPackage("io.refcache.coherence")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "io.refcache.coherence",
            "io.refcache.model..",
            "java.lang..",
            "java.time",
            "java.util..",
            "org.jspecify..")
        .check(PRODUCT);
    noClasses()
        .that()
        .resideInAPackage("io.refcache.coherence")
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
