package io.refcache.cli;

import io.refcache.maintenance.MaintenanceException;
import io.refcache.maintenance.Progress;
import io.refcache.model.UnavailableException;
import io.refcache.settings.SettingsException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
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
    try {
      outcome = run(((Commands) spec.root().userObject()).environment);
    } catch (Exception | OutOfMemoryError e) {
      if (verbose) {
        e.printStackTrace(err);
      }
      String failure = Text.line(explain(e));
      outcome = new Outcome(Map.of("error", failure), List.of(), failure);
    }
    if (json) {
      out.println(Text.json(outcome.json()));
    } else {
      outcome.lines().forEach(line -> out.println(Text.line(line)));
    }
    out.flush();
    if (outcome.failure() != null) {
      err.println(Text.line(outcome.failure()));
    }
    return outcome.failure() == null ? 0 : 1;
  }

  @Override
  public final void report(long count, String what) {
    if (System.nanoTime() - lastProgress >= PROGRESS_NANOS) {
      lastProgress = System.nanoTime();
      spec.commandLine().getErr().printf(Locale.ROOT, "%,d %s%n", count, what);
    }
  }

  private static String explain(Throwable failure) {
    if (failure instanceof UncheckedIOException && failure.getCause() != null) {
      return explain(failure.getCause());
    } else if (failure instanceof OutOfMemoryError) {
      return "Out of memory. Allow a larger heap, as with JAVA_OPTS=-Xmx2g.";
    } else if (failure instanceof AccessDeniedException denied) {
      return "Permission denied: " + denied.getFile();
    } else if (failure instanceof NoSuchFileException missing) {
      return missing.getFile() + " does not exist.";
    } else if (failure instanceof UnavailableException && failure.getCause() != null) {
      return failure.getMessage() + " " + failure.getCause().getMessage();
    }
    boolean speaksForItself =
        failure instanceof MaintenanceException
            || failure instanceof SettingsException
            || failure instanceof UnavailableException
            || failure instanceof IllegalStateException
            || failure instanceof IOException;
    return speaksForItself ? String.valueOf(failure.getMessage()) : failure.toString();
  }
}
