package io.refcache.server;

import io.refcache.settings.SettingsSources;
import io.smallrye.config.EnvConfigSource;
import io.smallrye.config.SmallRyeConfigBuilder;
import io.smallrye.config.SmallRyeConfigBuilderCustomizer;
import io.smallrye.config.SysPropConfigSource;
import java.util.List;
import org.eclipse.microprofile.config.spi.ConfigSource;

/**
 * Gives Quarkus the settings files as they were checked, in place of its own reading of them. A
 * build gets none: it would copy the settings of the folder that it runs in into the program, where
 * they would outlive their file.
 */
public final class QuarkusSources implements SmallRyeConfigBuilderCustomizer {
  private static volatile List<ConfigSource> files = List.of();

  static void use(List<ConfigSource> checked) {
    files = List.copyOf(checked);
  }

  @Override
  public void configBuilder(SmallRyeConfigBuilder builder) {
    if (builder.isAddDefaultSources() || builder.isAddSystemSources()) {
      builder.withSources(
          new SysPropConfigSource(), new EnvConfigSource(System.getenv(), EnvConfigSource.ORDINAL));
    }
    builder
        .setAddDefaultSources(false)
        .setAddSystemSources(false)
        .setAddPropertiesSources(false)
        .withSources(SettingsSources.builtIn(builder.getClassLoader()))
        .withSources(files);
  }

  /** After Quarkus's own, which ask for the default sources. */
  @Override
  public int priority() {
    return Integer.MAX_VALUE;
  }
}
