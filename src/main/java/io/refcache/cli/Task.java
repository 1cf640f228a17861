package io.refcache.cli;

import io.refcache.maintenance.Failures;
import io.refcache.maintenance.Progress;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** What all commands share: the result on standard output, progress and failure on the other. */
abstract class Task implements Callable<Integer>, Progress {
  private static final long PROGRESS_NANOS = TimeUnit.SECONDS.toNanos(3);

  @Spec
  @SuppressWarnings("NullAway.Init")
  CommandSpec spec;

  @Option(names = "--json", description = "Prints the result as JSON.")
  boolean json;

  @Option(names = "--verbose", description = "Prints warnings, and the stack trace of a failure.")
  boolean verbose;

  private long lastProgress = System.nanoTime();

  abstract Outcome run(Environment environment) throws Exception;

  @Override
  public final Integer call() throws IOException {
    PrintWriter out = spec.commandLine().getOut();
    PrintWriter err = spec.commandLine().getErr();
    if (verbose) {
      Logger.getLogger("").setLevel(Level.INFO);
    }
    Outcome outcome;
    int status = 1;
    try {
      outcome = run(((Commands) spec.root().userObject()).environment);
    } catch (ParameterException e) {
      throw e;
    } catch (CommandFailure e) {
      String failure = Text.line(e.getMessage());
      status = e.reason.exitStatus;
      outcome = new Outcome(Map.of("error", failure), List.of(), failure);
    } catch (Exception | VirtualMachineError | LinkageError e) {
      if (verbose) {
        e.printStackTrace(err);
      }
      String failure = Text.line(Failures.explain(e));
      outcome = new Outcome(Map.of("error", failure), List.of(), failure);
    }
    if (json && !outcome.equals(Outcome.PRINTED)) {
      out.println(Text.json(outcome.json()));
    } else {
      outcome.lines().forEach(line -> out.println(Text.line(line)));
    }
    out.flush();
    if (outcome.failure() != null) {
      err.println(Text.line(outcome.failure()));
    }
    return outcome.failure() == null ? 0 : status;
  }

  /** Prints one item of a result that may be too long to hold. */
  final void print(Object item, String line) throws IOException {
    spec.commandLine().getOut().println(json ? Text.json(item) : Text.line(line));
  }

  final ParameterException usage(String problem) {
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
