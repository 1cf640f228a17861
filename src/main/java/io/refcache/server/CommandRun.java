package io.refcache.server;

import io.quarkus.bootstrap.logging.InitialConfigurator;
import io.refcache.cli.Commands;
import io.refcache.settings.SettingsSources;
import java.io.PrintWriter;
import java.nio.charset.Charset;
import java.util.logging.ConsoleHandler;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Runs a subcommand in a process in which Quarkus does not start. */
final class CommandRun {
  private CommandRun() {}

  static int run(String... arguments) {
    muteLog();
    return Commands.run(
        new PrintWriter(System.out, true, Charset.defaultCharset()),
        new PrintWriter(System.err, true, Charset.defaultCharset()),
        () -> SettingsSources.read().builder(),
        arguments);
  }

  /** Quarkus's launcher would keep every record, and print them all at the exit. */
  static void muteLog() {
    Logger.getLogger("").setLevel(Level.OFF);
    InitialConfigurator.DELAYED_HANDLER.setHandlers(new Handler[] {new ConsoleHandler()});
  }
}
