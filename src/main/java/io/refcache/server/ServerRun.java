package io.refcache.server;

import static java.util.Objects.requireNonNull;

import io.quarkus.runtime.ApplicationLifecycleManager;
import io.quarkus.runtime.Quarkus;
import io.refcache.settings.Settings;
import io.refcache.settings.SettingsException;
import io.refcache.settings.SettingsSources;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Checks the settings, and only then starts Quarkus. */
final class ServerRun {
  private static volatile @Nullable Settings settings;

  private ServerRun() {}

  static void run() {
    try {
      var sources = SettingsSources.read();
      var config = sources.builder().build();
      settings = Settings.from(config);
      Settings.checkListeners(config);
      QuarkusSources.use(sources.files());
    } catch (SettingsException e) {
      CommandRun.muteLog();
      System.err.println(e.getMessage());
      System.exit(1);
    }
    OutOfMemoryExit.install();
    Quarkus.run(null, ServerRun::exit);
  }

  static Settings settings() {
    return requireNonNull(settings);
  }

  private static void exit(Integer status, @Nullable Throwable failure) {
    if (failure != null) {
      Logger.getLogger(ServerRun.class).debug("The start failed", failure);
      System.err.println(StartFailure.explain(failure));
    }
    ApplicationLifecycleManager.getDefaultExitCodeHandler().accept(status, failure);
  }
}
