package io.refcache.settings;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps the manual's tables true. {@code -Ddocs.rewrite} writes them anew. */
class SettingsReferenceTest {
  private static final Path PAGE = Path.of("docs/reference/settings.md");

  @Test
  void theReferenceListsWhatIsRead() throws Exception {
    String page = Files.readString(PAGE);
    String expected = section(section(page, "settings", settings()), "nessie", nessieSettings());
    if (System.getProperty("docs.rewrite") != null) {
      Files.writeString(PAGE, expected);
    }

    assertThat(Files.readString(PAGE)).contains("`refcache.cache.enabled`").isEqualTo(expected);
  }

  @Test
  void theChartKnowsTheSameNames() throws Exception {
    Path list = Path.of("helm/refcache/files/settings.txt");
    String expected =
        Stream.of(
                SettingsTest.properties(Map.of()).declarations().stream()
                    .map(each -> each.name().replace("<id>", "")),
                NessieSettings.IGNORED.stream(),
                NessieSettings.IGNORED_PREFIXES.stream(),
                NessieSettings.REPLACED.entrySet().stream()
                    .map(each -> each.getKey() + " " + each.getValue()))
            .flatMap(names -> names)
            .filter(name -> !name.startsWith("quarkus."))
            .sorted()
            .collect(joining("\n", "", "\n"));
    if (System.getProperty("docs.rewrite") != null) {
      Files.writeString(list, expected);
    }

    assertThat(list).content().contains("refcache.cache.enabled\n").isEqualTo(expected);
  }

  private static String settings() {
    return SettingsTest.properties(Map.of()).declarations().stream()
        .map(
            setting ->
                "| `%s` | %s | %s |\n"
                    .formatted(setting.name(), setting.defaultValue(), setting.description()))
        .collect(joining("", "| Setting | Default | Meaning |\n|---|---|---|\n", ""));
  }

  private static String nessieSettings() {
    return new TreeMap<>(NessieSettings.REPLACED)
            .entrySet().stream()
                .map(entry -> "| `%s` | `%s` |\n".formatted(entry.getKey(), entry.getValue()))
                .collect(joining("", "| Refused | Use instead |\n|---|---|\n", ""))
        + Stream.concat(
                NessieSettings.IGNORED.stream(),
                NessieSettings.IGNORED_PREFIXES.stream().map(prefix -> prefix + "*"))
            .map(name -> "`" + name.substring(Settings.PERSIST.length()) + "`")
            .collect(
                joining(
                    ", ", "\nIgnored with a warning, under `" + Settings.PERSIST + "`: ", ".\n"));
  }

  private static String section(String page, String marker, String text) {
    return page.replaceFirst(
        "(?s)(<!-- " + marker + " -->\n).*?(<!-- end -->)",
        "$1" + Matcher.quoteReplacement(text) + "$2");
  }
}
