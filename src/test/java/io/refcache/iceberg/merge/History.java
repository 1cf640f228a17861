package io.refcache.iceberg.merge;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.refcache.iceberg.merge.RowModel.Op;
import io.refcache.iceberg.merge.RowModel.Row;
import io.refcache.iceberg.tables.Engine;
import io.refcache.testing.Reply;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types;

/**
 * One table on three branches, beside a {@link RowModel} of each commit. Every merge, transplant
 * and undo returns why it was refused, or nothing; what it gives is read back by Iceberg's reader
 * and must be what the model allows.
 */
final class History {
  /** Keys from here on are upserted by any branch. All others are made once. */
  static final long SHARED_KEYS = 1_000_000;

  final Server server;
  final boolean keyed;
  final Branch a;
  final Branch b;
  final Branch c;
  final List<String> steps = new ArrayList<>();
  final Set<Long> expired = new HashSet<>();

  /** Whether new rows have values in the text columns. */
  boolean fillsColumns = true;

  /**
   * The mode that merges ask for, if any, and whether the model lets deletes spare rows that they
   * never saw.
   */
  String mode;

  boolean blind;
  int combined;
  int refused;

  private final Map<String, RowModel> models = new HashMap<>();

  /** The columns that a branch has lost. It may have rewritten files without their values. */
  private final Set<String> lost = new HashSet<>();

  private final Set<String> merges = new HashSet<>();
  private final Map<Branch, RowModel> latest = new HashMap<>();
  private long counter;

  /** The table begins with a file in partition 0 and one in partition 1. */
  History(Server server, int format, boolean keyed, boolean partitioned) {
    this.server = server;
    this.keyed = keyed;
    String name = server.newName();
    a = new Branch(this, name + "-a");
    b = new Branch(this, name + "-b");
    c = new Branch(this, name + "-c");
    server.api.createBranch(a.name, server.start).ok();
    server
        .catalog
        .buildTable(
            Server.on(a.name, "t"),
            new Schema(Engine.SCHEMA.columns(), keyed ? Set.of(2) : Set.of()))
        .withProperties(
            Map.of(
                "format-version",
                "" + format,
                "commit.manifest.min-count-to-merge",
                "4",
                "commit.retry.min-wait-ms",
                "1",
                "commit.retry.num-retries",
                "1"))
        .create();
    record(a, "create", new RowModel("t", Map.of(), Map.of("note", "note"), List.of()));
    if (partitioned) {
      a.repartition(false);
    }
    a.append(0, 0);
    a.append(1, 1);
    server.api.createBranch(b.name, a.tip()).ok();
    server.api.createBranch(c.name, a.tip()).ok();
  }

  long next() {
    return ++counter;
  }

  long newKey(int partition) {
    return 4 * next() + partition;
  }

  RowModel modelAt(String commit) {
    return requireNonNull(models.get(commit), commit);
  }

  /** Newest first, along first parents, as far as the table reaches. */
  List<String> commits(Branch branch) {
    return server
        .api
        .get("/trees/" + branch.name + "/history")
        .ok()
        .json()
        .path("logEntries")
        .valueStream()
        .map(entry -> entry.at("/commitMeta/hash").asText())
        .filter(models::containsKey)
        .toList();
  }

  void record(Branch branch, String what, RowModel model) {
    steps.add(branch.name + ": " + what);
    models.put(branch.tip(), model);
    RowModel before = latest.put(branch, model);
    if (before != null) {
      lost.addAll(Sets.difference(before.columns().keySet(), model.columns().keySet()));
    }
    model.log().forEach(op -> lost.addAll(op.dropped));
  }

  String merge(Branch source, Branch target) {
    RowModel theirs = source.model();
    RowModel ours = target.model();
    return attempt(
        "merge " + source.name,
        target,
        () ->
            server.merge(
                source.name,
                target.name,
                target.tip(),
                mode == null ? "" : "&mode=" + mode,
                Map.of()),
        List.of(
            ours.followedBy(theirs, theirs.notIn(ours), blind),
            theirs.followedBy(ours, ours.notIn(theirs), blind)));
  }

  /** Merges with one side chosen for the table, under the name that the source has for it. */
  String take(Branch source, Branch target, boolean sourceWins) {
    RowModel theirs = source.model();
    RowModel ours = target.model();
    var mode =
        Map.of("key", Server.key(theirs.name()), "mergeBehavior", sourceWins ? "FORCE" : "DROP");
    return attempt(
        (sourceWins ? "take " : "drop ") + source.name,
        target,
        () ->
            server.merge(
                source.name, target.name, target.tip(), "", Map.of("keyMergeModes", List.of(mode))),
        List.of(sourceWins ? theirs.chosenOver(ours) : ours.chosenOver(theirs)));
  }

  /** The source's commit that lies {@code back} before its tip. */
  String transplant(Branch source, int back, Branch target) {
    List<String> commits = commits(source);
    RowModel theirs = modelAt(commits.get(back));
    RowModel parent = modelAt(commits.get(back + 1));
    RowModel ours = target.model();
    List<Op> ops =
        merges.contains(commits.get(back))
            ? List.of(RowModel.difference(parent, theirs))
            : theirs.notIn(parent);
    List<Op> lacking = ops.stream().filter(op -> !ours.log().contains(op)).toList();
    List<RowModel> allowed = new ArrayList<>(List.of(ours.followedBy(theirs, lacking, blind)));
    // It can come first if the target's own operations would have spared its rows.
    if (ours.notIn(theirs).stream()
        .noneMatch(own -> lacking.stream().flatMap(op -> op.added.stream()).anyMatch(own.hits))) {
      allowed.add(ours.followedBy(theirs, lacking, true));
    }
    // What the target has had and undone can be had again.
    allowed.add(
        ours.followedBy(
            theirs, ops.stream().map(op -> lacking.contains(op) ? op : op.copy()).toList(), blind));
    return attempt(
        "transplant " + source.name + "~" + back,
        target,
        () -> server.transplant(source.name, List.of(commits.get(back)), target.name),
        allowed);
  }

  String revert(Branch branch, int back, boolean force) {
    List<String> commits = commits(branch);
    RowModel earlier = modelAt(commits.get(back + 1));
    RowModel now = branch.model();
    Op undo = RowModel.difference(force ? now : modelAt(commits.get(back)), earlier);
    return attempt(
        "revert ~" + back + (force ? " by force" : ""),
        branch,
        () ->
            server.undo(
                "revert", Map.of("branch", branch.name, "hash", commits.get(back), "force", force)),
        force ? List.of(now.run(undo), now) : List.of(now.run(undo)));
  }

  String restore(Branch branch, int back) {
    String commit = commits(branch).get(back);
    RowModel now = branch.model();
    Op undo = RowModel.difference(now, modelAt(commit));
    undo.renamed = null;
    return attempt(
        "restore ~" + back,
        branch,
        () ->
            server.undo(
                "restore",
                Map.of("branch", branch.name, "hash", commit, "key", Server.key(now.name()))),
        List.of(now.run(undo)));
  }

  void reset(Branch branch, String commit) {
    Reply reply = server.api.assign(branch.name, branch.tip(), commit);
    if (!isBehindTheHorizon(reply)) {
      reply.ok();
      record(branch, "reset to " + modelAt(commit), modelAt(commit));
    }
  }

  private String attempt(
      String what, Branch target, Supplier<Reply> request, List<RowModel> allowed) {
    String tip = target.tip();
    Table before = target.table();
    Past past = Past.of(before);

    Reply reply = request.get();
    if (reply.status() == 409
        || isBehindTheHorizon(reply)
        || reply.body().contains("the source does not change it")) {
      String reason = reply.text("/message");
      steps.add(target.name + ": " + what + " is refused: " + reason);
      refused++;
      assertThat(target.tip()).isEqualTo(tip);
      assertThat(reason).doesNotContain("manifests cannot be read", "would not be valid");
      return reason;
    }
    combined += reply.ok().json().has("combinedTables") ? 1 : 0;
    steps.add(
        target.name
            + ": "
            + what
            + " "
            + reply.json().path("combinedTables").findValuesAsText("summary"));
    List<String> names = server.tables(target.name);
    assertThat(names).as("the table's names").hasSize(1);
    Table after = server.catalog.loadTable(Server.on(target.name, names.get(0)));
    List<Long> rows = new Engine(after).rows().stream().map(Branch::uid).sorted().toList();
    RowModel model =
        allowed.stream()
            .filter(
                each ->
                    List.copyOf(each.rows().keySet()).equals(rows)
                        && each.name().equals(names.get(0))
                        && Set.copyOf(each.columns().values()).equals(texts(after.schema())))
            .findFirst()
            .orElseThrow(
                () ->
                    new AssertionError(
                        "The table is %s %s %s, but must be one of %s"
                            .formatted(names, rows, texts(after.schema()), allowed)));
    // A request that changes nothing leaves no commit, and so no trace.
    if (!target.tip().equals(tip)) {
      record(target, "has " + model, model);
      if (reply.json().has("commonAncestor") && !reply.json().get("commonAncestor").isNull()) {
        merges.add(target.tip());
      }
      check(target);
      past.assertKeptBy(Past.of(after), expired);
      if (before.currentSnapshot() != null
          && after.snapshot(before.currentSnapshot().snapshotId()) != null) {
        assertThat(
                Engine.read(
                        IcebergGenerics.read(after)
                            .useSnapshot(before.currentSnapshot().snapshotId())
                            .build())
                    .stream()
                    .map(Branch::uid))
            .as("the rows of the snapshot before")
            .containsExactlyInAnyOrderElementsOf(modelAt(tip).rows().keySet());
      }
    }
    return "";
  }

  void check(Branch branch) {
    RowModel model = branch.model();
    Table table = branch.table();
    List<Record> rows = branch.rows();
    assertThat(rows.stream().map(Branch::uid))
        .as("the rows")
        .containsExactlyElementsOf(model.rows().keySet());
    if (keyed && !blind) {
      assertThat(rows.stream().map(row -> row.getField("key")))
          .as("the keys")
          .doesNotHaveDuplicates();
    }
    String mapping = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
    for (Record record : rows) {
      Row row = model.rows().get(Branch.uid(record));
      model
          .columns()
          .forEach(
              (label, column) -> {
                String wanted = row.labels().contains(label) ? label + " of " + row.uid() : null;
                if (record.getField(column) != null || !lost.contains(label)) {
                  assertThat(record.getField(column))
                      .as("%s of row %s", column, row.uid())
                      .isEqualTo(wanted);
                }
                if (row.imported().containsKey(label) && mapping != null && !lost.contains(label)) {
                  assertThat(NameMappingParser.fromJson(mapping).find(row.imported().get(label)))
                      .as("where an imported %s goes", label)
                      .isNotNull()
                      .extracting(MappedField::id)
                      .isEqualTo(table.schema().findField(column).fieldId());
                }
              });
    }
    if (!rows.isEmpty()) {
      // A filter must find a row too, which takes right partition values and bounds.
      Record last = Iterables.getLast(rows);
      assertThat(
              table
                  .newScan()
                  .filter(
                      Expressions.and(
                          Expressions.equal("key", last.getField("key")),
                          Expressions.equal("part", last.getField("part"))))
                  .planFiles())
          .anyMatch(task -> task.file().location().equals(Engine.fileOf(last)));
    }
    for (String column : mapping == null ? List.<String>of() : model.columns().values()) {
      assertThat(NameMappingParser.fromJson(mapping).find(column))
          .as("the mapping of %s", column)
          .isNotNull()
          .extracting(MappedField::id)
          .isEqualTo(table.schema().findField(column).fieldId());
    }
    if (table.currentSnapshot() != null) {
      long files = Iterables.size(table.newScan().planFiles());
      assertThat(table.currentSnapshot().summary())
          .containsEntry("total-data-files", Long.toString(files));
    }
    if (new Engine(table).format() == 3) {
      assertThat(rows.stream().map(row -> row.getField(Engine.ROW_ID)))
          .as("the row ids")
          .doesNotContainNull()
          .doesNotHaveDuplicates();
    }
  }

  private static boolean isBehindTheHorizon(Reply reply) {
    return reply.status() == 400 && reply.body().contains("refcache gc");
  }

  private static Set<String> texts(Schema schema) {
    return schema.columns().stream()
        .filter(column -> column.type().equals(Types.StringType.get()))
        .map(Types.NestedField::name)
        .collect(toSet());
  }
}
