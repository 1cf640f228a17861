package io.refcache.tools.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Suppliers;
import io.refcache.catalog.reads.KeyRange;
import io.refcache.iceberg.IcebergCatalog;
import io.refcache.iceberg.format.TableFormat;
import io.refcache.iceberg.tables.MetadataStore;
import io.refcache.iceberg.warehouse.FileKeys;
import io.refcache.iceberg.warehouse.Location;
import io.refcache.iceberg.warehouse.StoredFile;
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
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.IcebergContent;

/**
 * Checks that the tables and views of some refs have all files of all their snapshots, each of its
 * size. It lists directories, and opens no data file.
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
  private final Map<String, Supplier<Boolean>> listings = new ConcurrentHashMap<>();
  private final Set<String> listed = ConcurrentHashMap.newKeySet();
  private final FileSet present;
  private final DiskSet sizes;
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
    this.present = new FileSet(files);
    this.sizes = new DiskSet(files);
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
    if (file.bytes() >= 0 || file.kind() == Kind.LEAF || file.kind() == Kind.VIEW) {
      problemOf(file)
          .ifPresent(
              problem -> problems.putIfAbsent(idOf(requireNonNullElse(parent, file)), problem));
    }
  }

  private Optional<String> problemOf(Named file) {
    String location = file.location();
    if (!isThere(file)) {
      // It may lie outside its table's directories.
      String folder = location.substring(0, Math.max(0, location.lastIndexOf('/')));
      if (!list(folder)) {
        return outside(location);
      }
    }
    return isThere(file)
        ? Optional.empty()
        : Optional.of(
            isPresent(location)
                ? "%s does not have its %,d bytes.".formatted(location, file.bytes())
                : location + " is missing.");
  }

  private boolean isThere(Named file) {
    synchronized (present) {
      return file.bytes() < 0
          ? present.contains(file.location())
          : FileKeys.of(file.location()).stream()
              .anyMatch(key -> sizes.contains(sized(key, file.bytes())));
    }
  }

  private boolean isPresent(String location) {
    synchronized (present) {
      return present.contains(location);
    }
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
    MetadataStore.namedDirectories(TableFormat.INSTANCE, table).forEach(this::list);
  }

  @Override
  public void unreadable(Named file, String problem, boolean missing) {
    problems.put(idOf(file), missing ? file.location() + " is missing." : problem);
  }

  /** Returns once the folder's files are known, or false if it is in no warehouse. */
  private boolean list(String folder) {
    for (int end = folder.length(); end > 0; end = folder.lastIndexOf('/', end - 1)) {
      if (listed.contains(folder.substring(0, end))) {
        return true;
      }
    }
    return listings
        .computeIfAbsent(folder, unused -> Suppliers.memoize(() -> listNow(folder)))
        .get();
  }

  private boolean listNow(String folder) {
    Optional<Location> directory =
        Location.parse(folder).filter(unused -> catalog.warehouses().holds(folder));
    directory.ifPresent(
        found -> {
          catalog
              .warehouses()
              .of(folder)
              .list(catalog.warehouses().find(folder).orElse(found), this::note);
          listed.add(folder);
        });
    return directory.isPresent();
  }

  private void note(List<StoredFile> page) {
    synchronized (present) {
      for (StoredFile file : page) {
        present.add(file.location());
        FileKeys.of(file.location()).forEach(key -> sizes.add(sized(key, file.bytes())));
      }
    }
  }

  private static byte[] sized(String key, long bytes) {
    return (bytes + " " + key).getBytes(UTF_8);
  }

  private static long idOf(Named file) {
    return FileKeys.fingerprint(file.location());
  }
}
