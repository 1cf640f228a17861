package io.refcache.cli;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.refcache.cluster.node.DataSourceConfig;
import io.refcache.cluster.node.Node;
import io.refcache.cluster.node.Stores;
import io.refcache.settings.DatabaseSettings;
import io.refcache.settings.Settings;
import io.refcache.store.postgres.connection.ConnectionPool;
import io.refcache.tools.MaintenanceException;
import io.smallrye.config.PropertiesConfigSource;
import io.smallrye.config.SmallRyeConfig;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.nio.file.Files;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/** The settings of a command, and the node it runs in. */
public final class CommandContext {
  /** The server's value would be sized for the server's heap. */
  private static final Map<String, String> MODEST =
      Map.of("nessie.version.store.persist.cache-capacity-mb", "48");

  /** Work on a repository. */
  public interface Work<T> {
    T run(Stores stores) throws Exception;
  }

  private final Supplier<SmallRyeConfigBuilder> sources;

  private final Function<DataSourceConfig, ConnectionPool> pools;
  private final Runnable serverCheck;

  CommandContext(
      Supplier<SmallRyeConfigBuilder> sources,
      Function<DataSourceConfig, ConnectionPool> pools,
      Runnable serverCheck) {
    this.serverCheck = serverCheck;
    this.sources = sources;
    this.pools = pools;
  }

  /** Throws what would stop a server from starting with these settings. */
  public void checkServer() {
    serverCheck.run();
  }

  public Settings settings() {
    return Settings.from(config(Map.of()));
  }

  /** A command run in the wrong folder must not report on a new, empty repository. */
  public <T> T onRepository(Work<T> work) throws Exception {
    return onExisting(Node.Role.TOOL, work);
  }

  /** As {@link #onRepository}, for work that writes nothing, and so may run on a standby. */
  public <T> T reading(Work<T> work) throws Exception {
    return onExisting(Node.Role.READER, work);
  }

  private <T> T onExisting(Node.Role role, Work<T> work) throws Exception {
    Settings settings = settings();
    DatabaseSettings database = settings.database();
    if (database.isEmbedded() && !Files.isDirectory(database.embeddedDirectory())) {
      throw new MaintenanceException(
          "There is no embedded database in %s, and %s is not set."
              .formatted(database.embeddedDirectory().toAbsolutePath(), DatabaseSettings.URL));
    }
    return run(settings, role, work);
  }

  /** Creates the repository if there is none, as the server would. */
  public <T> T onAnyRepository(Work<T> work) throws Exception {
    return run(settings(), Node.Role.TOOL, work);
  }

  /** Creates the repository if there is none, with this default branch unless one is configured. */
  public <T> T onAnyRepository(String defaultBranch, Work<T> work) throws Exception {
    return run(
        Settings.from(config(Map.of("nessie.server.default-branch", defaultBranch))),
        Node.Role.IMPORTER,
        work);
  }

  private SmallRyeConfig config(Map<String, String> defaults) {
    return sources
        .get()
        .withDefaultValues(defaults)
        .withSources(new PropertiesConfigSource(MODEST, "the command", Integer.MAX_VALUE))
        .build();
  }

  private <T> T run(Settings settings, Node.Role role, Work<T> work) throws Exception {
    var started = new CompletableFuture<Node>();
    try (var dataSource = new DataSourceConfig(settings.database(), role == Node.Role.READER)) {
      // After Ctrl-C too: an embedded database would otherwise be left running.
      var hook =
          new Thread(
              () -> {
                if (started.isDone()) {
                  started.join().close();
                }
                dataSource.close();
              });
      Runtime.getRuntime().addShutdownHook(hook);
      try (Node node =
          Node.start(settings, pools.apply(dataSource), new SimpleMeterRegistry(), role, null)) {
        started.complete(node);
        return work.run(node.stores());
      } finally {
        withdraw(hook);
      }
    }
  }

  private static void withdraw(Thread hook) throws InterruptedException {
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException shuttingDown) {
      // The work failed because the hook closed its node. That is no failure to report.
      Thread.currentThread().join();
    }
  }
}
