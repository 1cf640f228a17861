package io.refcache.tools.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.refcache.catalog.reads.KeyRange;
import io.refcache.iceberg.IcebergCatalog;
import io.refcache.iceberg.format.TableFormat;
import io.refcache.iceberg.tables.MetadataStore;
import io.refcache.iceberg.warehouse.FileKeys;
import io.refcache.model.Ref;
import io.refcache.tools.Progress;
import io.refcache.tools.disk.Codec;
import io.refcache.tools.disk.DiskQueue;
import io.refcache.tools.disk.DiskSet;
import io.refcache.tools.disk.TempFiles;
import io.refcache.tools.files.FileWalk.Kind;
import io.refcache.tools.files.FileWalk.Named;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.IcebergContent;

/**
 * Checks that the tables and views of some refs have all files of all their snapshots, each of its
 * size. It opens no data file.
 */
public final class FileCheck implements FileWalk.Visitor {
  /** {@code problem} is the first that was found. */
  public record Lacking(String ref, String table, String problem) {}

  /** {@code tables} counts each ref's, and {@code files} each file once. */
  public record Report(int refs, long tables, long files, long bytes, List<Lacking> lacking) {}

  /** That one file names another, both by {@link #idOf}. */
  private record Link(long parent, long child) {}

  private static final Codec<Link> LINKS =
      new Codec<>(
          (out, link) -> {
            out.writeLong(link.parent());
            out.writeLong(link.child());
          },
          in -> new Link(in.readLong(), in.readLong()));

  private final IcebergCatalog catalog;
  private final boolean ignoreOutside;
  private final Progress progress;
  private final FileWalk walk;
  private final StoredSizes stored;
  private final DiskSet checked;
  private final DiskQueue<Link> ofLists;
  private final DiskQueue<Link> ofTables;

  /** By the id of a file that is no leaf. */
  private final Map<Long, String> problems = new HashMap<>();

  private long bytes;

  private FileCheck(
      IcebergCatalog catalog, boolean ignoreOutside, TempFiles files, Progress progress) {
    this.catalog = catalog;
    this.ignoreOutside = ignoreOutside;
    this.progress = progress;
    this.stored = new StoredSizes(catalog.warehouses(), files);
    this.checked = new DiskSet(files);
    this.ofLists = new DiskQueue<>(files, LINKS);
    this.ofTables = new DiskQueue<>(files, LINKS);
    this.walk = new FileWalk(catalog, files, this);
  }

  /** The refs must have been read before the call: a later commit's files may not get listed. */
  public static Report run(
      IcebergCatalog catalog, List<Ref> refs, boolean ignoreOutside, Progress progress) {
    try (var files = new TempFiles()) {
      return new FileCheck(catalog, ignoreOutside, files, progress).check(refs);
    }
  }

  private Report check(List<Ref> refs) {
    var tables = new AtomicLong();
    for (Ref ref : refs) {
      forEachTable(
          ref,
          (name, file) -> {
            tables.incrementAndGet();
            walk.add(file);
          });
    }
    walk.readAll();
    List<Lacking> lacking = new ArrayList<>();
    if (!problems.isEmpty()) {
      passOn(ofLists);
      passOn(ofTables);
      for (Ref ref : refs) {
        forEachTable(
            ref,
            (name, file) ->
                Optional.ofNullable(problems.get(idOf(file)))
                    .ifPresent(problem -> lacking.add(new Lacking(ref.name(), name, problem))));
      }
    }
    return new Report(refs.size(), tables.get(), checked.size(), bytes, lacking);
  }

  private void forEachTable(Ref ref, BiConsumer<String, Named> action) {
    catalog
        .repository()
        .entries(ref.tip(), KeyRange.ALL, entry -> true, true)
        .forEachRemaining(
            entry -> {
              if (entry.getContent() instanceof IcebergContent content) {
                action.accept(entry.getName().toString(), Named.by(content));
              }
            });
  }

  private void passOn(DiskQueue<Link> links) {
    for (Link link = links.poll(); link != null; link = links.poll()) {
      String problem = problems.get(link.child());
      if (problem != null) {
        problems.putIfAbsent(link.parent(), problem);
      }
    }
  }

  @Override
  public void named(@Nullable Named parent, Named file) {
    if (checked.add(file.location().getBytes(UTF_8))) {
      bytes += Math.max(0, file.bytes());
      progress.report(checked.size(), "files checked");
    }
    if (parent != null && file.kind() != Kind.LEAF) {
      (parent.kind() == Kind.TABLE ? ofTables : ofLists).add(new Link(idOf(parent), idOf(file)));
    }
    // The others show whether they are there as they are read.
    if (file.bytes() >= 0 || file.kind() == Kind.LEAF) {
      problemOf(file)
          .ifPresent(
              problem -> problems.putIfAbsent(idOf(requireNonNullElse(parent, file)), problem));
    }
  }

  private Optional<String> problemOf(Named file) {
    String location = file.location();
    return switch (stored.find(location, file.bytes())) {
      case THERE -> Optional.empty();
      case OTHER_SIZE ->
          Optional.of("%s does not have its %,d bytes.".formatted(location, file.bytes()));
      case MISSING -> Optional.of(location + " is missing.");
      case OUTSIDE -> outside(location);
    };
  }

  private Optional<String> outside(String location) {
    return ignoreOutside
        ? Optional.empty()
        : Optional.of(
            location
                + " is in no warehouse, and cannot be checked. To pass over such files, add --ignore-outside.");
  }

  @Override
  public boolean reads(Named file) {
    boolean inside = catalog.warehouses().holds(file.location());
    if (!inside) {
      outside(file.location()).ifPresent(problem -> problems.put(idOf(file), problem));
    }
    return inside;
  }

  @Override
  public void parsed(Named file, TableMetadata table) {
    MetadataStore.namedDirectories(TableFormat.INSTANCE, table).forEach(stored::list);
  }

  @Override
  public void unreadable(Named file, String problem, boolean missing) {
    problems.put(idOf(file), missing ? file.location() + " is missing." : problem);
  }

  private static long idOf(Named file) {
    return FileKeys.fingerprint(file.location());
  }
}
