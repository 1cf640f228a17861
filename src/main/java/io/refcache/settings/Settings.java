package io.refcache.settings;

import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.eclipse.microprofile.config.Config;

/** All settings, checked. */
public record Settings(
    DatabaseSettings database,
    CacheSettings cache,
    RedisSettings redis,
    PeerSettings peers,
    Limits limits,
    TraceSettings traces,
    UsageSettings usage,
    AccessSettings access,
    CatalogSettings catalog,
    UiSettings ui,
    PublicUrls publicUrls,
    Duration reloadInterval,
    List<Declaration> declarations) {
  static final String PERSIST = "nessie.version.store.persist.";

  /**
   * Reads all settings.
   *
   * @throws SettingsException naming every wrong, contradictory or misspelt one
   */
  public static Settings from(Config config) {
    var reader = new SettingsReader(config);
    reader.parse("quarkus.profile", Function.identity());
    reader.parse("quarkus.config.locations", Function.identity());
    var database = DatabaseSettings.read(reader);
    var cache = CacheSettings.read(reader, Runtime.getRuntime().maxMemory());
    var redis = RedisSettings.read(reader);
    var peers = PeerSettings.read(reader);
    var limits = Limits.read(reader, Runtime.getRuntime().maxMemory(), cache.capacityBytes());
    var traces = TraceSettings.read(reader);
    var usage = UsageSettings.read(reader);
    var access = AccessSettings.read(reader);
    var catalog = CatalogSettings.read(reader, database);
    var ui = UiSettings.read(reader, access);
    var publicUrls = PublicUrls.read(reader);
    Duration reloadInterval =
        reader.read(
            "refcache.reload.interval",
            "PT5S",
            Parsers.durationFrom(Duration.ofMillis(100)),
            "How often the files are checked for [renewed secrets, certificates and rules](../operate/rotation.md).");
    AccessChecks.check(reader, access);
    NessieSettings.check(reader);
    UnknownNames.check(reader);
    reader.failOnProblems();
    return new Settings(
        database,
        cache,
        redis,
        peers,
        limits,
        traces,
        usage,
        access,
        catalog,
        ui,
        publicUrls,
        reloadInterval,
        reader.declarations());
  }

  /**
   * Checks ports and TLS files, which only a server needs.
   *
   * @throws SettingsException naming every wrong one
   */
  public static void checkListeners(Config config) {
    var reader = new SettingsReader(config);
    ListenerChecks.check(reader);
    reader.failOnProblems();
  }
}
