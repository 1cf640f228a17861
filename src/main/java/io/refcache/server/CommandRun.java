package io.refcache.server;

import io.quarkus.bootstrap.logging.InitialConfigurator;
import io.quarkus.runtime.configuration.ConfigUtils;
import io.refcache.cli.Commands;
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
    // Quarkus's launcher would keep every record, and print them all at the exit.
    Logger.getLogger("").setLevel(Level.OFF);
    InitialConfigurator.DELAYED_HANDLER.setHandlers(new Handler[] {new ConsoleHandler()});
    return Commands.run(
        new PrintWriter(System.out, true, Charset.defaultCharset()),
        new PrintWriter(System.err, true, Charset.defaultCharset()),
        ConfigUtils::emptyConfigBuilder,
        arguments);
  }
}
