package io.refcache.cli;

import io.refcache.node.DataSourceConfig;
import io.refcache.settings.Parsers;
import io.refcache.store.postgres.ConnectionPool;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.io.PrintWriter;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;

/** The root of the command line. */
@Command(
    name = "refcache",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    versionProvider = Commands.Version.class,
    usageHelpWidth = 100,
    description = "With no command, serves. Commands read the same settings as the server.",
    subcommands = {
      ImportCommand.class,
      ExportCommand.class,
      VerifyCommand.class,
      CleanupCommand.class,
      ExpireCommand.class,
      GcCommand.class,
      Commands.Refs.class,
      StatusCommand.class
    })
public final class Commands {
  final Environment environment;

  private Commands(Environment environment) {
    this.environment = environment;
  }

  /**
   * Runs a command, and returns its exit status: 0, 1 if it failed, or 2 for wrong arguments.
   *
   * @param settings where to look for them
   * @param pools makes the datasource, if the command needs one
   */
  public static int run(
      PrintWriter out,
      PrintWriter err,
      Supplier<SmallRyeConfigBuilder> settings,
      Function<DataSourceConfig, ConnectionPool> pools,
      String... arguments) {
    return new CommandLine(new Commands(new Environment(settings, pools)))
        .setOut(out)
        .setErr(err)
        // A file or ref may have a name that starts with @.
        .setExpandAtFiles(false)
        .registerConverter(Duration.class, Commands::duration)
        .registerConverter(Path.class, Commands::path)
        .setParameterExceptionHandler(
            (problem, all) -> {
              String command = problem.getCommandLine().getCommandSpec().qualifiedName();
              err.println(Text.line(problem.getMessage()) + " (see: " + command + " --help)");
              return CommandLine.ExitCode.USAGE;
            })
        .execute(arguments);
  }

  /** A setting's bare number is seconds. Here it is more likely meant as days, so it is refused. */
  private static Duration duration(String text) {
    if (text.matches("\\s*0*[1-9]\\d*\\s*")) {
      throw new TypeConversionException("'" + text + "' needs a unit, as in 30d, 12h or 15m");
    }
    if (text.matches("\\s*\\d+\\s*M\\s*")) {
      throw new TypeConversionException(
          "'" + text + "' could be minutes or months: write m, or use d");
    }
    try {
      return Parsers.duration(text);
    } catch (IllegalArgumentException e) {
      throw new TypeConversionException(String.valueOf(e.getMessage()));
    }
  }

  private static Path path(String text) {
    try {
      return Path.of(text);
    } catch (InvalidPathException e) {
      throw new TypeConversionException("'" + text + "' is no file name here: " + e.getReason());
    }
  }

  @Command(
      name = "refs",
      description = "Restores refs, and finds unused ones.",
      subcommands = {RestoreCommand.class, IdleCommand.class})
  static final class Refs {}

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"Refcache " + Commands.class.getPackage().getImplementationVersion()};
    }
  }
}
