package io.refcache.cli;

import io.refcache.cli.database.BootstrapCommand;
import io.refcache.cli.database.CheckCommand;
import io.refcache.cli.database.CleanupCommand;
import io.refcache.cli.database.ExpireCommand;
import io.refcache.cli.database.ExportCommand;
import io.refcache.cli.database.FlushCommand;
import io.refcache.cli.database.GcCommand;
import io.refcache.cli.database.IdleCommand;
import io.refcache.cli.database.ImportCommand;
import io.refcache.cli.database.MaintainCommand;
import io.refcache.cli.database.RestoreRefCommand;
import io.refcache.cli.database.VerifyCommand;
import io.refcache.cli.output.Text;
import io.refcache.cli.remote.ChangesCommand;
import io.refcache.cli.remote.CherryPickCommand;
import io.refcache.cli.remote.DiffCommand;
import io.refcache.cli.remote.GrantCommands;
import io.refcache.cli.remote.KeysCommand;
import io.refcache.cli.remote.LogCommand;
import io.refcache.cli.remote.MergeCommand;
import io.refcache.cli.remote.PruneCommand;
import io.refcache.cli.remote.RefCommand;
import io.refcache.cli.remote.RightsCommands;
import io.refcache.cli.remote.ShowCommand;
import io.refcache.cli.remote.StatusCommand;
import io.refcache.cli.remote.TablesCommand;
import io.refcache.cli.remote.UndoCommand;
import io.refcache.cluster.node.DataSourceConfig;
import io.refcache.settings.Parsers;
import io.refcache.store.postgres.connection.ConnectionPool;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.io.PrintWriter;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.UsageMessageSpec;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;

/** The root of the command line. */
@Command(
    name = "refcache",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    versionProvider = Commands.Version.class,
    usageHelpWidth = 100,
    description = "With no command, serves.")
public final class Commands {
  private static final List<Class<?>> FOR_A_SERVER =
      List.of(
          RefCommand.Branch.class,
          RefCommand.Tag.class,
          TablesCommand.class,
          ShowCommand.class,
          LogCommand.class,
          DiffCommand.class,
          MergeCommand.class,
          CherryPickCommand.class,
          UndoCommand.Revert.class,
          UndoCommand.Restore.class,
          ChangesCommand.class,
          PruneCommand.class,
          StatusCommand.class);
  private static final List<Class<?>> FOR_ACCESS =
      List.of(
          Keys.class,
          GrantCommands.Give.class,
          GrantCommands.Revoke.class,
          GrantCommands.Listing.class,
          GrantCommands.Protect.class,
          GrantCommands.Tie.class,
          RightsCommands.WhoAmI.class,
          RightsCommands.CanI.class);
  private static final List<Class<?>> FOR_THE_DATABASE =
      List.of(
          ImportCommand.class,
          ExportCommand.class,
          VerifyCommand.class,
          FlushCommand.class,
          MaintainCommand.class,
          CleanupCommand.class,
          ExpireCommand.class,
          GcCommand.class,
          Refs.class);

  final CommandContext context;

  private Commands(CommandContext context) {
    this.context = context;
  }

  /**
   * Runs a command, and returns its exit status: 0, 2 for wrong arguments, or that of a {@link
   * CommandFailure.Reason}.
   *
   * @param settings where to look for them
   * @param pools makes the datasource, if the command needs one
   * @param serverCheck throws what is wrong with the settings of a server
   */
  public static int run(
      PrintWriter out,
      PrintWriter err,
      Supplier<SmallRyeConfigBuilder> settings,
      Function<DataSourceConfig, ConnectionPool> pools,
      Runnable serverCheck,
      String... arguments) {
    var root = new CommandLine(new Commands(new CommandContext(settings, pools, serverCheck)));
    List<Class<?>> all =
        Stream.of(
                FOR_A_SERVER,
                FOR_ACCESS,
                FOR_THE_DATABASE,
                List.<Class<?>>of(CheckCommand.class, Completion.class))
            .flatMap(List::stream)
            .toList();
    // Reading every command's options would take longer than most commands do.
    List<Class<?>> named =
        all.stream()
            .filter(
                command ->
                    !command.equals(Completion.class)
                        && arguments.length > 0
                        && nameOf(command).equals(arguments[0]))
            .toList();
    (named.isEmpty() ? all : named).forEach(root::addSubcommand);
    root.getHelpSectionMap().put(UsageMessageSpec.SECTION_KEY_COMMAND_LIST_HEADING, help -> "");
    root.getHelpSectionMap()
        .put(
            UsageMessageSpec.SECTION_KEY_COMMAND_LIST,
            help ->
                list(help, "These talk to a server (--url), and need no database", FOR_A_SERVER)
                    + list(help, "Keys and grants, also through a server", FOR_ACCESS)
                    + list(
                        help,
                        "These need the database, and read the same settings as the server",
                        FOR_THE_DATABASE)
                    + list(
                        help, "This reads the server's settings alone", List.of(CheckCommand.class))
                    + list(help, "For your shell", List.of(Completion.class)));
    return root.setOut(out)
        .setErr(err)
        // A file or ref may have a name that starts with @.
        .setExpandAtFiles(false)
        .registerConverter(Duration.class, Commands::duration)
        .registerConverter(Path.class, Commands::path)
        .setParameterExceptionHandler(
            (problem, words) -> {
              String command = problem.getCommandLine().getCommandSpec().qualifiedName();
              err.println(Text.line(problem.getMessage()) + " (see: " + command + " --help)");
              return CommandLine.ExitCode.USAGE;
            })
        .execute(arguments);
  }

  private static String nameOf(Class<?> command) {
    return command.getAnnotation(Command.class).name();
  }

  private static String list(CommandLine.Help help, String heading, List<Class<?>> commands) {
    Map<String, CommandLine.Help> chosen = new LinkedHashMap<>(help.subcommands());
    chosen.keySet().retainAll(commands.stream().map(Commands::nameOf).toList());
    return help.createHeading("%n" + heading + ":%n") + help.commandList(chosen);
  }

  public static Duration duration(String text) {
    try {
      return Parsers.durationWithUnit(text);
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
      subcommands = {RestoreRefCommand.class, IdleCommand.class})
  static final class Refs {}

  @Command(
      name = "keys",
      description = "Makes, lists, rotates and revokes keys.",
      subcommands = {
        BootstrapCommand.class,
        KeysCommand.Create.class,
        KeysCommand.Listing.class,
        KeysCommand.Rotate.class,
        KeysCommand.Revoke.class
      })
  static final class Keys {}

  @Command(
      name = "completion",
      description = "Prints a script for bash and zsh. Use it with: source <(refcache completion)")
  static final class Completion extends picocli.AutoComplete.GenerateCompletion {}

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"Refcache " + Commands.class.getPackage().getImplementationVersion()};
    }
  }
}
