package io.refcache.server;

import io.quarkus.bootstrap.logging.InitialConfigurator;
import io.quarkus.runtime.Quarkus;
import io.refcache.access.RulesInForce;
import io.refcache.cli.Commands;
import io.refcache.cluster.node.DataSourceConfig;
import io.refcache.settings.Settings;
import io.refcache.settings.SettingsSources;
import io.refcache.store.postgres.connection.ConnectionPool;
import io.refcache.tools.MaintenanceException;
import java.io.PrintWriter;
import java.nio.charset.Charset;
import java.util.Map;
import java.util.logging.ConsoleHandler;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.Logger;

/**
 * Runs a subcommand. Quarkus starts only if the command needs the datasource, and opens no port.
 */
final class CommandRun {
  private static volatile boolean running;

  private CommandRun() {}

  static int run(String... arguments) {
    running = true;
    muteLog();
    return Commands.run(
        new PrintWriter(System.out, true, Charset.defaultCharset()),
        new PrintWriter(System.err, true, Charset.defaultCharset()),
        () -> SettingsSources.read().builder(),
        CommandRun::startQuarkus,
        CommandRun::checkServer,
        arguments);
  }

  static boolean isRunning() {
    return running;
  }

  private static ConnectionPool startQuarkus(DataSourceConfig dataSource) {
    String level = Logger.getLogger("").getLevel().getName();
    QuarkusSources.forCommand(
        Map.of(
            "java.io.tmpdir",
            System.getProperty("java.io.tmpdir"),
            "quarkus.http.host-enabled",
            "false",
            "quarkus.management.host-enabled",
            "false",
            "quarkus.log.level",
            level,
            "quarkus.log.console.level",
            level,
            "quarkus.log.console.stderr",
            "true"),
        dataSource);
    start();
    return Wiring.pool(dataSource);
  }

  /** Quarkus checks its own settings only as it starts. */
  private static void checkServer() {
    SettingsSources sources = SettingsSources.read();
    var config = sources.builder().build();
    Settings settings = Settings.from(config);
    Settings.checkListeners(config);
    new RulesInForce(settings.access());
    QuarkusSources.forCheck(sources.files());
    start();
  }

  private static void start() {
    try {
      Quarkus.manualInitialize();
      Quarkus.manualStart();
    } catch (RuntimeException e) {
      throw new MaintenanceException(ServerRun.explain(e));
    }
  }

  /** Quarkus's launcher would keep every record, and print them all at the exit. */
  static void muteLog() {
    Logger.getLogger("").setLevel(Level.OFF);
    InitialConfigurator.DELAYED_HANDLER.setHandlers(new Handler[] {new ConsoleHandler()});
  }
}
