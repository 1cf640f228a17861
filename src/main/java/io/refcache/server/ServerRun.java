package io.refcache.server;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import io.quarkus.runtime.ApplicationLifecycleManager;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.QuarkusBindException;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.refcache.cluster.node.DataSourceConfig;
import io.refcache.settings.Settings;
import io.refcache.settings.SettingsException;
import io.refcache.settings.SettingsSources;
import io.refcache.tools.Failures;
import io.smallrye.config.ConfigValidationException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.util.concurrent.CompletableFuture;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Checks the settings, and only then starts Quarkus. */
final class ServerRun {
  private static volatile @Nullable SettingsSources sources;
  private static volatile @Nullable Settings settings;

  private static final CompletableFuture<DataSourceConfig> DATA_SOURCE = new CompletableFuture<>();
  private static volatile boolean handedOver;

  private ServerRun() {}

  static void run() {
    try {
      sources = SettingsSources.read();
      var config = sources.builder().build();
      settings = Settings.from(config);
      Settings.checkListeners(config);
      QuarkusSources.forServer(sources.files(), openDataSource(settings), settings.access());
    } catch (SettingsException | UncheckedIOException | IllegalStateException e) {
      CommandRun.muteLog();
      System.err.println(e.getMessage());
      System.exit(1);
    }

    Quarkus.run(null, ServerRun::exit);
  }

  /** If the process ends before a node has taken the embedded database over, a hook stops it. */
  private static DataSourceConfig openDataSource(Settings checked) {
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  if (!handedOver) {
                    DATA_SOURCE
                        .thenAccept(DataSourceConfig::close)
                        .exceptionally(neverOpened -> null)
                        .join();
                  }
                }));
    try {
      DATA_SOURCE.complete(new DataSourceConfig(checked.database(), false));
      return DATA_SOURCE.join();
    } finally {
      DATA_SOURCE.cancel(false);
    }
  }

  /** The caller must close it. */
  static DataSourceConfig takeDataSource() {
    handedOver = true;
    return DATA_SOURCE.join();
  }

  static SettingsSources sources() {
    return requireNonNull(sources);
  }

  static Settings settings() {
    return requireNonNull(settings);
  }

  private static void exit(Integer status, @Nullable Throwable failure) {
    if (failure != null) {
      Logger.getLogger(ServerRun.class).debug("The start failed", failure);
      System.err.println(explain(failure));
    }
    ApplicationLifecycleManager.getDefaultExitCodeHandler().accept(status, failure);
  }

  /** Says why Quarkus or the node did not start. */
  static String explain(Throwable failure) {
    for (Throwable cause : Throwables.getCausalChain(failure)) {
      if (cause instanceof ConfigurationException || cause instanceof ConfigValidationException) {
        return String.valueOf(cause.getMessage());
      } else if (cause instanceof QuarkusBindException taken) {
        return "Cannot listen on %s, port %d: %s"
            .formatted(taken.getHost(), taken.getPort(), taken.getMessage());
      } else if (cause instanceof BindException taken) {
        return Failures.explain(failure) + ": " + taken.getMessage();
      }
    }
    return Failures.explain(failure);
  }
}
