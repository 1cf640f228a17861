package io.refcache.tools.iceberg;

import static io.refcache.tools.iceberg.EarlierImports.COMMITTER;
import static io.refcache.tools.iceberg.EarlierImports.SOURCE;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.refcache.catalog.reads.KeyRange;
import io.refcache.iceberg.IcebergCatalog;
import io.refcache.iceberg.format.MetadataFormat;
import io.refcache.iceberg.format.TableFormat;
import io.refcache.iceberg.format.ViewFormat;
import io.refcache.iceberg.tables.BranchWrite;
import io.refcache.iceberg.tables.BulkRegistration;
import io.refcache.iceberg.tables.BulkRegistration.Change;
import io.refcache.iceberg.tables.BulkRegistration.FileState;
import io.refcache.iceberg.tables.BulkRegistration.NamespaceState;
import io.refcache.iceberg.tables.BulkRegistration.State;
import io.refcache.iceberg.warehouse.UnreadableFileException;
import io.refcache.model.Hash;
import io.refcache.model.Ref;
import io.refcache.support.Parallel;
import io.refcache.tools.Exclusive;
import io.refcache.tools.MaintenanceException;
import io.refcache.tools.Progress;
import io.refcache.tools.WritableBranch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.IcebergContent;
import org.projectnessie.model.IcebergTable;

/**
 * Registers another catalog's namespaces, tables and views on a branch. Each name is compared three
 * ways: as it is there, as it is here, and as an earlier import's commit left it. Only what has not
 * changed here is replaced, and nothing is dropped.
 */
public final class CatalogImport {

  private static final int NAMES_PER_COMMIT = 500;

  /** The source is somebody's live catalog. */
  private static final int REQUESTS_AT_ONCE = 16;

  /** What became of a name that is not the same on both sides. */
  public enum Outcome {
    ADDED,
    UPDATED,
    RENAMED,
    CHANGED_HERE,
    CHANGED_ON_BOTH_SIDES,
    /** Or hidden from this sign-in. It stays here. */
    GONE_THERE,
    FAILED;

    public boolean isFailure() {
      return this == CHANGED_ON_BOTH_SIDES || this == FAILED;
    }
  }

  /** {@code theirs} names those that take the source's state, whatever has happened here. */
  public record Options(String branch, Set<ContentKey> theirs, boolean dryRun) {}

  public record Line(String name, Outcome outcome, String detail) {}

  /** The counts are of the source, and {@code same} of those that needed nothing. */
  public record Report(
      boolean dryRun,
      long namespaces,
      long tables,
      long views,
      long same,
      List<Line> differences) {}

  /** A name in the source. {@code format} is null for a namespace. */
  private record Name(List<String> levels, @Nullable MetadataFormat<?> format) {}

  /** {@code descends} says that the source's file has the one here in its log. */
  private record Found(ContentKey key, State state, String uuid, boolean descends) {}

  private final IcebergCatalog catalog;
  private final RestSource source;
  private final Options options;
  private final Progress progress;
  private final Semaphore requests = new Semaphore(REQUESTS_AT_ONCE);
  private final Map<ContentKey, Content> here = new HashMap<>();

  private final Map<String, ContentKey> hereById = new HashMap<>();
  private final EarlierImports earlier;
  private final Map<String, Line> lines = new ConcurrentSkipListMap<>();
  private long same;

  private CatalogImport(
      IcebergCatalog catalog, RestSource source, Options options, Progress progress) {
    this.catalog = catalog;
    this.source = source;
    this.options = options;
    this.progress = progress;
    this.earlier = new EarlierImports(catalog.stores(), readBranch(), here, progress);
  }

  public static Report run(
      IcebergCatalog catalog, RestSource source, Options options, Progress progress) {
    Supplier<Report> work = () -> new CatalogImport(catalog, source, options, progress).run();
    return options.dryRun()
        ? work.get()
        : Exclusive.run(catalog.stores(), (epoch, files) -> work.get());
  }

  private Report run() {
    List<Name> names = listSource();
    Set<List<String>> listed = names.stream().map(Name::levels).collect(toSet());
    for (ContentKey key : options.theirs()) {
      if (!listed.contains(key.getElements())) {
        throw new MaintenanceException("The source has no '" + key + "', which --theirs names.");
      }
    }
    Set<ContentKey> gone =
        new HashSet<>(
            Sets.filter(
                Maps.filterValues(earlier.byName(), each -> each.source().equals(source.name()))
                    .keySet(),
                key -> here.containsKey(key) && !listed.contains(key.getElements())));
    Map<String, ContentKey> goneByUuid = byUuid(gone);
    long done = 0;
    // Level by level, so that it is known which namespaces exist before anything goes into them.
    for (List<Name> level :
        names.stream()
            .collect(groupingBy(name -> name.levels().size(), TreeMap::new, Collectors.toList()))
            .values()) {
      for (List<Name> some : Lists.partition(level, NAMES_PER_COMMIT)) {
        List<Change> changes = new ArrayList<>();
        Parallel.inCommand(some, name -> asking(name.levels(), () -> load(name)))
            .forEach(
                found -> found.flatMap(each -> compare(each, goneByUuid)).ifPresent(changes::add));
        apply(changes).forEach(change -> gone.remove(change.beforeKey()));
        done += some.size();
        progress.report(done, "of %,d names compared".formatted(names.size()));
      }
    }
    gone.forEach(key -> note(key.getElements(), Outcome.GONE_THERE, ""));
    return new Report(
        options.dryRun(),
        count(names, null),
        count(names, TableFormat.INSTANCE),
        count(names, ViewFormat.INSTANCE),
        same,
        List.copyOf(lines.values()));
  }

  private static long count(List<Name> names, @Nullable MetadataFormat<?> format) {
    return names.stream().filter(name -> Objects.equals(name.format(), format)).count();
  }

  /** Returns its tip. */
  private Hash readBranch() {
    Ref ref = WritableBranch.named(catalog.stores(), options.branch());
    catalog
        .repository()
        .entries(ref.tip(), KeyRange.ALL, entry -> true, true)
        .forEachRemaining(entry -> here.put(entry.getName(), requireNonNull(entry.getContent())));
    here.forEach((key, content) -> hereById.put(requireNonNull(content.getId()), key));
    return ref.tip();
  }

  private List<Name> listSource() {
    List<Name> all = new ArrayList<>();
    List<Namespace> level = source.namespaces(Namespace.empty());
    while (!level.isEmpty()) {
      level.forEach(namespace -> all.add(new Name(List.of(namespace.levels()), null)));
      List<Namespace> next = new ArrayList<>();
      for (Name child : Iterables.concat(Parallel.inCommand(level, this::children))) {
        if (child.format() != null) {
          all.add(child);
        } else if (child.levels().size() <= ContentKey.MAX_ELEMENTS) {
          next.add(Namespace.of(child.levels().toArray(String[]::new)));
        } else {
          note(child.levels(), Outcome.FAILED, "It is nested too deeply.");
        }
      }
      progress.report(all.size(), "names listed");
      level = next;
    }
    return all;
  }

  private List<Name> children(Namespace parent) {
    List<String> levels = List.of(parent.levels());
    List<Name> children = new ArrayList<>();
    asking(levels, () -> source.namespaces(parent))
        .orElse(List.of())
        .forEach(each -> children.add(new Name(List.of(each.levels()), null)));
    for (MetadataFormat<?> format : List.of(TableFormat.INSTANCE, ViewFormat.INSTANCE)) {
      asking(levels, () -> source.names(parent, format instanceof ViewFormat))
          .orElse(List.of())
          .forEach(
              name ->
                  children.add(
                      new Name(Stream.concat(levels.stream(), Stream.of(name)).toList(), format)));
    }
    return children;
  }

  /** A refusal concerns just this name, unless it is of the sign-in. */
  private <T> Optional<T> asking(List<String> name, Supplier<T> request) {
    requests.acquireUninterruptibly();
    try {
      return Optional.of(request.get());
    } catch (RestSource.Refusal | IllegalArgumentException | IllegalStateException e) {
      if (e instanceof RestSource.Refusal refusal && refusal.status == 401) {
        throw e;
      }
      note(name, Outcome.FAILED, String.valueOf(e.getMessage()));
      return Optional.empty();
    } finally {
      requests.release();
    }
  }

  private Found load(Name name) {
    ContentKey key = ContentKey.of(name.levels());
    String[] levels = name.levels().toArray(String[]::new);
    if (name.format() == null) {
      return new Found(
          key, new NamespaceState(Map.copyOf(source.properties(Namespace.of(levels)))), "", false);
    }
    RestSource.Loaded loaded =
        source.load(TableIdentifier.of(levels), name.format() instanceof ViewFormat);
    RestSource.Metadata metadata = loaded.metadata();
    if (loaded.file() == null || metadata == null) {
      throw new IllegalStateException("The catalog names no metadata file for it.");
    }
    return new Found(
        key,
        new FileState(name.format(), loaded.file(), requireNonNullElse(metadata.snapshot(), -1L)),
        requireNonNullElse(metadata.tableUuid(), requireNonNullElse(metadata.viewUuid(), "")),
        earlier.beforeExpiry(key) instanceof IcebergTable table
            && metadata.log() != null
            && metadata
                .log()
                .findValuesAsText("metadata-file")
                .contains(table.getMetadataLocation()));
  }

  /** Those that may have been renamed there. */
  private Map<String, ContentKey> byUuid(Set<ContentKey> gone) {
    Map<String, ContentKey> found = new ConcurrentHashMap<>();
    Parallel.inCommand(
        List.copyOf(gone),
        key -> {
          try {
            if (here.get(key) instanceof IcebergContent content) {
              found.put(uuidOf(MetadataFormat.of(content), content), key);
            }
            return true;
          } catch (UnreadableFileException | ForbiddenException e) {
            return false;
          }
        });
    return found;
  }

  private <M> String uuidOf(MetadataFormat<M> format, IcebergContent content) {
    return format.uuid(catalog.metadata().read(format, content.getMetadataLocation(), content));
  }

  private Optional<Change> compare(Found found, Map<String, ContentKey> goneByUuid) {
    ContentKey key = found.key();
    // The name here of a table that was renamed there, or here.
    ContentKey ofImport =
        here.containsKey(key) ? key : requireNonNullElse(goneByUuid.remove(found.uuid()), key);
    EarlierImports.Imported last = earlier.byName().get(ofImport);
    Content imported = last == null ? null : last.content();
    ContentKey beforeKey =
        here.containsKey(ofImport) || imported == null
            ? ofImport
            : hereById.getOrDefault(imported.getId(), ofImport);
    boolean renamedHere = !beforeKey.equals(ofImport);
    Content ours = here.get(beforeKey);
    Content unexpired = earlier.beforeExpiry(beforeKey);
    // Under another URL it may be another catalog, whose table this one's must not replace.
    boolean unchanged =
        !renamedHere
            && Objects.equals(unexpired, imported)
            && (last == null || imported == null || last.source().equals(source.name()));
    Content.Type type =
        found.state() instanceof FileState file ? file.format().type() : Content.Type.NAMESPACE;
    boolean moves = !beforeKey.equals(key);
    if (ours != null && !ours.getType().equals(type)) {
      note(key.getElements(), Outcome.FAILED, "Something of another kind has that name here.");
    } else if (!moves && (matches(found.state(), ours) || matches(found.state(), unexpired))) {
      same++;
    } else if (!unchanged
        && !options.theirs().contains(key)
        && (matches(found.state(), imported) || !found.descends())) {
      boolean onlyHere = ofImport.equals(key) && matches(found.state(), imported);
      note(
          key.getElements(),
          onlyHere ? Outcome.CHANGED_HERE : Outcome.CHANGED_ON_BOTH_SIDES,
          moves
              ? "Its name here is " + beforeKey + "."
              : ours == null ? "It was dropped here." : "");
    } else if (key.getElementCount() > 1
        && !(here.get(key.getParent()) instanceof org.projectnessie.model.Namespace)) {
      note(key.getElements(), Outcome.FAILED, "Its namespace is not here.");
    } else {
      return Optional.of(new Change(key, found.state(), beforeKey, ours));
    }
    return Optional.empty();
  }

  private static boolean matches(State state, @Nullable Content content) {
    return state instanceof FileState file
        ? content instanceof IcebergContent pointer
            && pointer.getMetadataLocation().equals(file.file())
        : content instanceof org.projectnessie.model.Namespace namespace
            && state.equals(new NamespaceState(namespace.getProperties()));
  }

  /** Returns those that were made. */
  private List<Change> apply(List<Change> all) {
    // A catalog may have a table and a namespace of one name.
    Map<ContentKey, Change> distinct = new LinkedHashMap<>();
    for (Change change : all) {
      if (distinct.putIfAbsent(change.key(), change) != null) {
        note(
            change.key().getElements(),
            Outcome.FAILED,
            "The source has two things of that name, of which one is imported.");
      }
    }
    List<Change> changes = List.copyOf(distinct.values());
    var registration = new BulkRegistration(catalog.metadata(), catalog.tables());
    Map<ContentKey, String> problems =
        options.dryRun()
            ? registration.check(changes)
            : registration.commit(
                () -> BranchWrite.ofCommand(catalog.repository(), options.branch(), COMMITTER),
                changes,
                "Import from another catalog",
                SOURCE,
                source.name());
    problems.forEach((key, problem) -> note(key.getElements(), Outcome.FAILED, problem));
    List<Change> made =
        changes.stream().filter(change -> !problems.containsKey(change.key())).toList();
    for (Change change : made) {
      boolean moved = !change.key().equals(change.beforeKey());
      note(
          change.key().getElements(),
          moved ? Outcome.RENAMED : change.before() == null ? Outcome.ADDED : Outcome.UPDATED,
          moved ? "It was " + change.beforeKey() + "." : "");
      if (change.state() instanceof NamespaceState) {
        here.putIfAbsent(
            change.key(), org.projectnessie.model.Namespace.of(change.key().getElements()));
      }
    }
    return made;
  }

  /** A failure is not hidden by what else happens to the name. */
  private void note(List<String> levels, Outcome outcome, String detail) {
    lines.merge(
        String.join("\0", levels),
        new Line(String.join(".", levels), outcome, detail),
        (first, later) -> first.outcome().isFailure() ? first : later);
  }
}
