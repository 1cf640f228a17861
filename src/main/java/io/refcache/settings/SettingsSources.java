package io.refcache.settings;

import io.quarkus.runtime.configuration.QuarkusConfigBuilderCustomizer;
import io.refcache.settings.files.FileDigests;
import io.refcache.settings.files.SettingsFiles;
import io.smallrye.config.EnvConfigSource;
import io.smallrye.config.Expressions;
import io.smallrye.config.PropertiesConfigSource;
import io.smallrye.config.PropertiesConfigSourceLoader;
import io.smallrye.config.SmallRyeConfigBuilder;
import io.smallrye.config.common.utils.ConfigSourceUtil;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.eclipse.microprofile.config.spi.ConfigSource;

/** Where the server and the commands get their settings: {@code -D} options, variables, files. */
public final class SettingsSources {
  static final int BUILT_IN_ORDINAL = 250;

  /** Other images, Nessie's among them, pass these on to Java. */
  private static final List<String> OPTION_VARIABLES = List.of("JAVA_OPTS", "JAVA_OPTS_APPEND");

  private static final Pattern OPTION =
      Pattern.compile("-D((?:%[^.\\s]+\\.)?(?:nessie|refcache|quarkus)\\.[^\\s=]+)=?(\\S*)");

  private final Map<String, String> options;
  private final Map<String, String> variables;
  private final SettingsFiles found;
  private final List<ConfigSource> files;
  private final List<String> problems;

  SettingsSources(Path folder, Map<String, String> options, Map<String, String> variables) {
    this.options = options;
    this.variables = variables;
    this.found = new SettingsFiles(folder, variables.keySet(), withoutFiles());
    this.problems = new ArrayList<>(found.problems());
    this.files = found.sources();
    for (String variable : OPTION_VARIABLES) {
      OPTION
          .matcher(variables.getOrDefault(variable, ""))
          .results()
          .filter(option -> isLost(option.group(1), option.group(2)))
          .forEach(
              option ->
                  problems.add(
                      "%s: is in %s, which did not reach Java; use JAVA_TOOL_OPTIONS"
                          .formatted(option.group(1), variable)));
    }
  }

  boolean areWhole() {
    return problems.isEmpty();
  }

  SettingsSources requireWhole() {
    if (!areWhole()) {
      throw new SettingsException(problems);
    }
    return this;
  }

  /** Nothing is lost if the value holds anyway, as with the host that Quarkus's images give. */
  private boolean isLost(String name, String value) {
    return !options.containsKey(name)
        && !value.equals(
            Expressions.withoutExpansion(() -> builder().build().getConfigValue(name).getValue()));
  }

  /**
   * Reads those of this process.
   *
   * @throws SettingsException if something that was written as a setting would be lost or changed
   */
  public static SettingsSources read() {
    return readEvenIfDamaged().requireWhole();
  }

  static SettingsSources readEvenIfDamaged() {
    return new SettingsSources(
        Path.of("").toAbsolutePath(),
        ConfigSourceUtil.propertiesToMap(System.getProperties()),
        System.getenv());
  }

  /** The settings that are part of the program. */
  public static List<ConfigSource> builtIn(ClassLoader loader) {
    return PropertiesConfigSourceLoader.inClassPath(
        "application.properties", BUILT_IN_ORDINAL, loader);
  }

  public List<ConfigSource> files() {
    return files;
  }

  FileDigests contents() {
    return found.contents();
  }

  FileDigests contentsNow() {
    return found.contentsNow();
  }

  public SmallRyeConfigBuilder builder() {
    return withoutFiles().withSources(files);
  }

  private SmallRyeConfigBuilder withoutFiles() {
    return new SmallRyeConfigBuilder()
        .withCustomizers(new QuarkusConfigBuilderCustomizer())
        .addDefaultInterceptors()
        .withSources(new PropertiesConfigSource(options, "-D", 400))
        .withSources(new EnvConfigSource(variables, EnvConfigSource.ORDINAL))
        .withSources(builtIn(Thread.currentThread().getContextClassLoader()));
  }
}
