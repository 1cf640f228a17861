package io.refcache.maintenance;

import io.refcache.model.Commit;
import io.refcache.model.EncodedObject;
import io.refcache.model.Hash;
import io.refcache.model.NamedTip;
import io.refcache.model.RefQuery;
import io.refcache.model.StoredObject;
import io.refcache.node.Node;
import io.refcache.store.ObjectRows;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Writes the refs as they are at one moment, and all that they reach, to a file. */
public final class Export {
  /** What the file holds. {@code objects} includes the commits. */
  public record Report(int refs, long commits, long objects, long bytes) {}

  private final ObjectRows rows;
  private final Progress progress;
  private long written;

  private Export(Node node, Progress progress) {
    this.rows = new ObjectRows(node.database());
    this.progress = progress;
  }

  /** An earlier file is replaced only by a whole one. */
  public static Report run(Node node, Path file, Progress progress) throws IOException {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new MaintenanceException(file + " is not a regular file.");
    }
    Path target = Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
    if (!Files.isDirectory(Objects.requireNonNull(target.getParent()))) {
      throw new MaintenanceException("There is no folder " + target.getParent() + ".");
    }
    var snapshot =
        new Snapshot(
            node.description().defaultBranch(),
            node.description().createdAt(),
            node.configs().all(),
            node.refs().list(RefQuery.ALL).refs().stream().map(NamedTip::of).toList());
    Path partial = Files.createTempFile(target.getParent(), "refcache-export-", ".partial");
    partial.toFile().deleteOnExit();
    try {
      var export = new Export(node, progress);
      List<Hash> commits = export.findCommits(snapshot);
      try (var out = new FileOutputStream(partial.toFile())) {
        var writer = new ExportWriter(out, snapshot);
        export.write(commits, writer);
        writer.finish();
        out.getFD().sync();
      }
      Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
      return new Report(snapshot.refs().size(), commits.size(), export.written, Files.size(target));
    } finally {
      Files.deleteIfExists(partial);
    }
  }

  private List<Hash> findCommits(Snapshot snapshot) {
    var generations = new Generations();
    var history = Walk.refusingDamage(rows, Export::ancestors);
    history.add(snapshot.refs().stream().map(NamedTip::tip).toList(), null);
    history.visit(
        found -> {
          if (found.object() instanceof Commit commit) {
            generations.add(commit);
          } else {
            throw new Damage(Damage.Kind.DAMAGED, found.object().id(), null).refusal();
          }
          progress.report(generations.size(), "commits found");
        });
    return generations.oldestFirst();
  }

  /** A commit follows all that it reaches, so an import that is cut short leaves no broken one. */
  private void write(List<Hash> commits, ExportWriter writer) {
    var trees = Walk.refusingDamage(rows, StoredObject::references);
    for (List<Hash> batch : Batches.of(commits)) {
      Map<Hash, EncodedObject> loaded = new HashMap<>();
      var reading = Walk.refusingDamage(rows, object -> List.of());
      reading.add(batch, null);
      reading.visit(found -> loaded.put(found.object().id(), found));
      List<EncodedObject> inOrder = batch.stream().map(loaded::get).toList();
      for (EncodedObject commit : inOrder) {
        var parts = new ArrayList<>(commit.object().references());
        parts.removeAll(ancestors(commit.object()));
        trees.add(parts, commit.object().id());
      }
      trees.visit(found -> write(found, writer));
      inOrder.forEach(commit -> write(commit, writer));
    }
  }

  private void write(EncodedObject object, ExportWriter writer) {
    if (object.bytes().length > ExportReader.LONGEST_FIELD) {
      throw new MaintenanceException(
          "Object " + object.object().id() + " is larger than the 64 MiB that an export can hold.");
    }
    writer.write(object);
    progress.report(++written, "objects written");
  }

  private static List<Hash> ancestors(StoredObject object) {
    var ancestors = new ArrayList<Hash>();
    if (object instanceof Commit commit) {
      ancestors.add(commit.ancestry().parent());
      ancestors.add(commit.ancestry().jump());
      ancestors.addAll(commit.ancestry().mergeParents());
    }
    return ancestors;
  }
}
