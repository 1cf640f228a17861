package io.refcache.cli;

import io.refcache.cli.output.Terminal;
import io.refcache.cli.output.Text;
import io.refcache.tools.Failures;
import io.refcache.tools.Progress;
import io.vertx.core.json.JsonObject;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** What all commands share: the result on standard output, progress and failure on the other. */
public abstract class Task implements Callable<Integer>, Progress {
  private static final long PROGRESS_NANOS = TimeUnit.SECONDS.toNanos(3);

  @Spec
  @SuppressWarnings("NullAway.Init")
  protected CommandSpec spec;

  @Option(names = "--json", description = "Prints the result as JSON.")
  protected boolean json;

  @Option(names = "--verbose", description = "Prints warnings, and the stack trace of a failure.")
  boolean verbose;

  private long lastProgress = System.nanoTime();

  protected abstract void run(CommandContext context, Terminal out) throws Exception;

  @Override
  public final Integer call() {
    CommandLine command = spec.commandLine();
    var out = new Terminal(command.getOut(), json, command.getColorScheme().ansi().enabled());
    if (verbose) {
      Logger.getLogger("").setLevel(Level.INFO);
    }
    try {
      run(((Commands) spec.root().userObject()).context, out);
      return 0;
    } catch (ParameterException e) {
      throw e;
    } catch (CommandFailure e) {
      return fail(e, out);
    } catch (Exception | VirtualMachineError | LinkageError e) {
      if (verbose) {
        e.printStackTrace(command.getErr());
      }
      return fail(new CommandFailure(CommandFailure.Reason.OTHER, Failures.explain(e)), out);
    } finally {
      command.getOut().flush();
    }
  }

  private int fail(CommandFailure failure, Terminal out) {
    String message = Text.line(failure.getMessage());
    if (failure.reason != CommandFailure.Reason.IN_RESULT) {
      out.json(JsonObject.of("error", message));
    }
    spec.commandLine().getOut().flush();
    hint(message);
    return failure.reason.exitStatus;
  }

  /** For people, beside the result. */
  protected final void hint(String text) {
    spec.commandLine().getErr().println(Text.line(text));
  }

  protected final ParameterException usage(String problem) {
    return new ParameterException(spec.commandLine(), problem);
  }

  @Override
  public final void report(long count, String what) {
    if (System.nanoTime() - lastProgress >= PROGRESS_NANOS) {
      lastProgress = System.nanoTime();
      spec.commandLine().getErr().printf(Locale.ROOT, "%,d %s%n", count, what);
    }
  }
}
