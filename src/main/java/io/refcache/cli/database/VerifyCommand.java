package io.refcache.cli.database;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.refcache.cli.CommandContext;
import io.refcache.cli.CommandFailure;
import io.refcache.cli.Task;
import io.refcache.cli.output.Terminal;
import io.refcache.cli.output.Text;
import io.refcache.iceberg.IcebergCatalog;
import io.refcache.model.Ref;
import io.refcache.model.RepositoryException;
import io.refcache.tools.Verification;
import io.refcache.tools.files.FileCheck;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "verify", description = "Checks that all that the refs reach is there and whole.")
public final class VerifyCommand extends Task {
  @Option(
      names = "--files",
      description =
          "Also checks that every file of every snapshot of the refs' tables exists, with its size.")
  boolean files;

  @Option(
      names = "--ref",
      paramLabel = "REF",
      description = "With --files. May be repeated. Default: all branches and tags.")
  List<String> refs = new ArrayList<>();

  @Option(
      names = "--ignore-outside",
      description = "With --files, passes over files that are in no warehouse.")
  boolean ignoreOutside;

  @Override
  protected void run(CommandContext context, Terminal out) throws Exception {
    if (!files && (ignoreOutside || !refs.isEmpty())) {
      throw usage("--ref and --ignore-outside need --files");
    }
    context.reading(
        stores -> {
          List<Ref> chosen =
              refs.isEmpty()
                  ? stores.refs().all()
                  : refs.stream()
                      .map(String::strip)
                      .distinct()
                      .map(
                          name ->
                              stores
                                  .refs()
                                  .find(name)
                                  .orElseThrow(() -> RepositoryException.refNotFound(name)))
                      .toList();
          Verification.Report objects = Verification.run(stores, this);
          FileCheck.Report tables =
              files && objects.damaged() == 0
                  ? FileCheck.run(
                      IcebergCatalog.offline(stores, context.settings()),
                      chosen,
                      ignoreOutside,
                      this)
                  : null;
          out.json(new Report(objects, tables));
          print(objects, out);
          if (tables != null) {
            print(tables, out);
          } else {
            hint("The tables' files were not checked: add --files.");
          }
          return objects;
        });
  }

  private record Report(
      @JsonUnwrapped Verification.Report objects,
      @JsonInclude(JsonInclude.Include.NON_NULL) FileCheck.@Nullable Report files) {}

  private static void print(FileCheck.Report report, Terminal out) {
    if (!report.lacking().isEmpty()) {
      out.table(
          Terminal.heading("REF", "TABLE", "FIRST PROBLEM"),
          report.lacking().stream()
              .map(each -> List.of(each.ref(), each.table(), each.problem()))
              .toList());
      throw CommandFailure.inResult(
          "Files are lacking in %,d of %s."
              .formatted(report.lacking().size(), Text.count(report.tables(), "table")));
    }
    out.line(
        "No file is lacking: %s on %s, with %s."
            .formatted(
                Text.count(report.tables(), "table"),
                Text.count(report.refs(), "ref"),
                Text.count(report.files(), "file")));
  }

  private static void print(Verification.Report report, Terminal out) {
    if (report.damaged() > 0) {
      report.damage().forEach(damage -> out.line(damage.describe()));
      throw CommandFailure.inResult(
          "Missing or damaged: " + Text.count(report.damaged(), "object") + ".");
    }
    out.line(
        "Nothing is missing or damaged in %s, %s and %s."
            .formatted(
                Text.count(report.refs(), "ref"),
                Text.count(report.commits(), "commit"),
                Text.count(report.objects(), "object")));
  }
}
