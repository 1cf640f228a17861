package io.refcache.server;

import static java.util.stream.Collectors.toMap;

import io.refcache.cluster.node.DataSourceConfig;
import io.refcache.settings.AccessSettings;
import io.refcache.settings.DataSourceSettings;
import io.refcache.settings.SettingsSources;
import io.smallrye.config.ConfigValue;
import io.smallrye.config.EnvConfigSource;
import io.smallrye.config.PropertiesConfigSource;
import io.smallrye.config.SmallRyeConfigBuilder;
import io.smallrye.config.SmallRyeConfigBuilderCustomizer;
import io.smallrye.config.SysPropConfigSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.spi.ConfigSource;
import org.jspecify.annotations.Nullable;

/**
 * Gives Quarkus the settings as they were checked, in place of its own reading of them. A build
 * gets none: it would copy the settings of the folder that it runs in into the program, where they
 * would outlive their file.
 */
public final class QuarkusSources implements SmallRyeConfigBuilderCustomizer {
  private static volatile List<ConfigSource> files = List.of();
  private static volatile boolean withEnvironment = true;
  private static volatile Map<String, String> resolved = Map.of();

  static void forServer(
      List<ConfigSource> checked, DataSourceConfig dataSource, AccessSettings access) {
    files = List.copyOf(checked);
    var values = new HashMap<>(dataSource.values());
    DatabaseCredentials.nameFor(dataSource.settings())
        .ifPresent(name -> values.put("credentials-provider", name));
    var all = new HashMap<>(qualified(dataSource.name(), values));
    all.put("quarkus.oidc.tenant-enabled", Boolean.toString(access.hasIssuer()));
    resolved = all;
  }

  /** A command needs only the datasource, so the server's ports, TLS and sign-in stay out of it. */
  static void forCommand(Map<String, String> settings, DataSourceConfig dataSource) {
    files = List.of(new PropertiesConfigSource(settings, "the command", Integer.MAX_VALUE));
    withEnvironment = false;
    // The pool's settings are sized for the server.
    var values = new HashMap<>(dataSource.values());
    values.putAll(Map.of("jdbc.max-size", "4", "jdbc.min-size", "0", "jdbc.initial-size", "0"));
    resolved = qualified(dataSource.name(), values);
  }

  /** The server's settings, with all that would listen, connect or log turned off. */
  static void forCheck(List<ConfigSource> checked) {
    files = List.copyOf(checked);
    resolved =
        Stream.of(
                "quarkus.http.host-enabled",
                "quarkus.management.host-enabled",
                "quarkus.datasource.active",
                "quarkus.datasource.postgresql.active",
                "quarkus.oidc.tenant-enabled",
                "quarkus.log.console.enabled",
                "quarkus.log.file.enabled",
                "quarkus.log.syslog.enabled",
                "quarkus.log.socket.enabled")
            .collect(toMap(name -> name, name -> "false"));
  }

  private static Map<String, String> qualified(@Nullable String name, Map<String, String> values) {
    String prefix = DataSourceSettings.prefix(name);
    return values.entrySet().stream()
        .collect(toMap(each -> prefix + each.getKey(), Map.Entry::getValue));
  }

  @Override
  public void configBuilder(SmallRyeConfigBuilder builder) {
    if (withEnvironment && (builder.isAddDefaultSources() || builder.isAddSystemSources())) {
      builder.withSources(
          new SysPropConfigSource(), new EnvConfigSource(System.getenv(), EnvConfigSource.ORDINAL));
    }
    builder
        .setAddDefaultSources(false)
        .setAddSystemSources(false)
        .setAddPropertiesSources(false)
        .withSources(SettingsSources.builtIn(builder.getClassLoader()))
        .withSources(files)
        .withSources(new PropertiesConfigSource(resolved, "the datasource", Integer.MAX_VALUE))
        // A "$" in a password is no reference.
        .withInterceptors(
            (context, name) ->
                resolved.containsKey(name)
                    ? ConfigValue.builder().withName(name).withValue(resolved.get(name)).build()
                    : context.proceed(name));
  }

  /** After Quarkus's own, which ask for the default sources. */
  @Override
  public int priority() {
    return Integer.MAX_VALUE;
  }
}
