package io.refcache;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the manual points to exists, and so does what points to the manual. */
class ManualTest {
  private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)\\s]+)\\)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)");
  private static final Pattern PAGE = Pattern.compile("\\b(docs/[\\w/-]+\\.md(#[\\w-]+)?)");
  private static final Pattern CLASS =
      Pattern.compile("`(?:io\\.refcache[a-z.]*)?([A-Z][a-z]\\w*)(?:\\.\\w+)?`");

  /** Flyway forbids editing a released migration, and the release has its own manual. */
  private static final Pattern NAMES_EARLIER_PAGES =
      Pattern.compile("V[38]__.*\\.sql|ReleasedSettingsIT\\.java");

  /** Headers, Kubernetes' kinds and conditions, alerts, and other projects' names. */
  private static final Pattern NOT_OUR_CLASS =
      Pattern.compile(
          "Host|Origin|Forwarded|Refcache|Refcache(Database|Audit|Cache)\\w+|NessieCatalog"
              + "|CommitStateUnknownException|PackedPolicyTooLarge");

  private final List<Path> pages =
      files("README.md", "CHANGELOG.md", "docs", "bench", "src/it")
          .filter(file -> file.toString().endsWith(".md"))
          .toList();
  private final List<Path> sources =
      files("src", "operator", "helm", "bench", "docker", ".ci", "pom.xml", "run").toList();

  @Test
  void everyLinkLeadsToAFileAndAHeading() {
    List<String> links = new ArrayList<>();
    for (Path page : pages) {
      for (String link : find(LINK, prose(page))) {
        links.add(link.startsWith("#") ? page + link : page.resolveSibling(link).toString());
      }
    }

    assertThat(links).isNotEmpty().allMatch(ManualTest::exists);
  }

  @Test
  void theIndexListsEveryPage() {
    Path index = Path.of("docs/README.md");

    assertThat(find(LINK, prose(index)).stream().map(index::resolveSibling))
        .containsExactlyInAnyOrderElementsOf(
            pages.stream().filter(page -> page.startsWith("docs") && !page.equals(index)).toList());
  }

  @Test
  void everyPageThatTheSourceNamesExists() {
    assertThat(
            sources.stream()
                .filter(file -> !NAMES_EARLIER_PAGES.matcher(name(file)).matches())
                .flatMap(file -> find(PAGE, read(file)).stream()))
        .isNotEmpty()
        .allMatch(ManualTest::exists);
  }

  @Test
  void everyClassThatTheManualNamesExists() {
    Set<String> files = sources.stream().map(ManualTest::name).collect(toSet());

    assertThat(
            pages.stream()
                // That page's names are the operator's conditions and their reasons.
                .filter(page -> !page.endsWith("operator.md"))
                .flatMap(page -> find(CLASS, prose(page)).stream())
                .filter(name -> !NOT_OUR_CLASS.matcher(name).matches()))
        .isNotEmpty()
        .allMatch(name -> files.contains(name + ".java"));
  }

  private static boolean exists(String link) {
    String[] parts = link.split("#", 2);
    Path file = Path.of(parts[0]).normalize();
    return Files.exists(file)
        && (parts.length == 1
            || find(HEADING, prose(file)).stream()
                .map(ManualTest::anchor)
                .anyMatch(parts[1]::equals));
  }

  /** As GitHub makes it. */
  private static String anchor(String heading) {
    return heading.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-');
  }

  private static String prose(Path page) {
    return read(page).replaceAll("(?ms)^```.*?^```", "");
  }

  private static List<String> find(Pattern pattern, String text) {
    return pattern.matcher(text).results().map(match -> match.group(1)).toList();
  }

  private static String name(Path file) {
    return file.getFileName().toString();
  }

  /** Some sources are binary, so this must not insist on UTF-8. */
  private static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Stream<Path> files(String... roots) {
    return Stream.of(roots).map(Path::of).flatMap(ManualTest::files);
  }

  private static Stream<Path> files(Path path) {
    if (!Files.isDirectory(path)) {
      return Stream.of(path);
    }
    try (Stream<Path> children = Files.list(path)) {
      return children
          .filter(child -> !name(child).matches("target|node_modules|__pycache__|\\..*"))
          .toList()
          .stream()
          .flatMap(ManualTest::files);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
