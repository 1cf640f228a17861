package io.refcache;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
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
          "logging",
          "model");

  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(location -> !location.contains("test-classes"))
          .importPackages("io.refcache");

  @Test
  void callsRunDownwards() {
    classes().should().resideInAnyPackage(packages(LAYERS)).check(PRODUCT);
    for (int i = 1; i < LAYERS.size(); i++) {
      noClasses()
          .that()
          .resideInAnyPackage(packages(LAYERS.subList(i, LAYERS.size())))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(packages(List.of(LAYERS.get(i - 1))))
          .check(PRODUCT);
    }
  }

  @Test
  void theRepositoryKnowsNoCache() {
    noClasses()
        .that()
        .resideInAnyPackage(packages(List.of("repository", "index")))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(packages(List.of("cache", "peers", "coherence")))
        .check(PRODUCT);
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
            "io.refcache.model",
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

  private static String[] packages(List<String> names) {
    return names.stream().map(name -> "io.refcache." + name + "..").toArray(String[]::new);
  }
}
