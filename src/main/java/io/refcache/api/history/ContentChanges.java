package io.refcache.api.history;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterators;
import com.google.common.collect.Maps;
import io.refcache.api.serving.AuthorizedCommit;
import io.refcache.api.serving.ReadContext;
import io.refcache.catalog.Repository;
import io.refcache.catalog.reads.KeyRange;
import io.refcache.iceberg.IcebergCatalog;
import io.refcache.iceberg.format.TableFormat;
import io.refcache.iceberg.merge.FileCounts;
import io.refcache.iceberg.tables.MetadataStore;
import io.refcache.iceberg.tables.Stored;
import io.refcache.iceberg.tables.TableChanges;
import io.refcache.iceberg.tables.TableDiff;
import io.refcache.iceberg.warehouse.UnreadableFileException;
import io.refcache.iceberg.warehouse.Warehouses;
import io.refcache.model.Hash;
import io.refcache.model.OverloadedException;
import io.refcache.model.TooLargeException;
import io.refcache.model.UnavailableException;
import io.refcache.support.MemoryAccount;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.IcebergTable;
import org.projectnessie.model.Namespace;

/** Finds how contents differ between two commits, and says it in a table's terms. */
@Singleton
final class ContentChanges {
  private static final int BYTES_PER_COLUMN = 400;

  enum Effect {
    ADDED,
    REMOVED,
    CHANGED,
    RENAMED,
    /** Dropped, and another has its name. */
    REPLACED
  }

  record State(ContentKey key, Content content) {
    static @Nullable State of(ContentKey key, @Nullable Content content) {
      return content == null ? null : new State(key, content);
    }

    UUID id() {
      return MetadataStore.idOf(content);
    }
  }

  /** At most one is null. */
  record Change(@Nullable State from, @Nullable State to) {
    State latest() {
      return requireNonNull(to != null ? to : from);
    }

    Stream<ContentKey> keys() {
      return Stream.of(from, to).filter(Objects::nonNull).map(State::key).distinct();
    }
  }

  /**
   * @param table null for any other content, and where {@code problem} says why
   * @param properties of a namespace, the names of those that differ
   */
  record Item(
      ContentKey key,
      String type,
      Effect change,
      @Nullable ContentKey formerKey,
      @Nullable TableDiff table,
      @Nullable List<String> properties,
      @Nullable String problem) {}

  /** Two commits, and who decides what the caller sees of each. */
  record Span(Hash from, AuthorizedCommit before, Hash to, AuthorizedCommit after) {}

  private final Repository repository;
  private final Warehouses warehouses;
  private final MetadataStore store;
  private final FileCounts counts;

  ContentChanges(Repository repository, IcebergCatalog catalog) {
    this.repository = repository;
    this.warehouses = catalog.warehouses();
    this.store = catalog.metadata();
    this.counts =
        new FileCounts(warehouses, catalog.manifests(), catalog.settings().maxMetadataBytes());
  }

  /** One for each key that differs and that the caller may see, in key order. */
  Iterator<Change> byKey(Span span, KeyRange range) {
    return Iterators.transform(
        Iterators.filter(
            repository.diff(span.from(), span.to(), range, any -> true),
            diff ->
                span.before().shows(diff.getKey(), diff.getFrom())
                    && span.after().shows(diff.getKey(), diff.getTo())),
        diff ->
            new Change(
                State.of(diff.getKey(), diff.getFrom()), State.of(diff.getKey(), diff.getTo())));
  }

  /**
   * Joins the halves of each rename, at its new key. Returns what is to be shown at each of {@code
   * page}.
   *
   * @param listed whether a key is on this page or another
   */
  List<List<Change>> withRenames(Span span, List<Change> page, Predicate<ContentKey> listed) {
    Set<UUID> ids =
        page.stream()
            .filter(change -> !isInPlace(change))
            .flatMap(change -> Stream.of(change.from(), change.to()))
            .filter(Objects::nonNull)
            .map(State::id)
            .collect(toSet());
    Map<UUID, Change> renames = new HashMap<>();
    repository
        .trails()
        .moves(span.from(), span.to(), ids)
        .forEach(
            (id, move) -> {
              if (move.from() != null && move.to() != null && !move.from().equals(move.to())) {
                // Only if both keys are listed for this caller, or a half would go missing.
                var halves =
                    Maps.uniqueIndex(
                        byKey(
                            span, new KeyRange(null, null, null, List.of(move.from(), move.to()))),
                        half -> half.latest().key());
                if (halves.size() == 2) {
                  renames.put(
                      id,
                      new Change(
                          requireNonNull(halves.get(move.from())).from(),
                          requireNonNull(halves.get(move.to())).to()));
                }
              }
            });
    return page.stream()
        .map(
            change -> {
              Change left = change.from() == null ? null : renames.get(change.from().id());
              Change came = change.to() == null ? null : renames.get(change.to().id());
              var rest =
                  new Change(
                      left == null ? change.from() : null, came == null ? change.to() : null);
              return Stream.of(
                      rest.keys().findAny().isPresent() ? rest : null,
                      came,
                      left == null || listed.test(left.latest().key()) ? null : left)
                  .filter(Objects::nonNull)
                  .toList();
            })
        .toList();
  }

  /** For a review, whose numbers decide what is given up. */
  Item weigh(ReadContext read, Change change) {
    Item rough = describe(read, change, true);
    State from = change.from();
    State to = change.to();
    if (rough.table() == null || from == null || to == null || !isInPlace(change)) {
      return rough;
    }
    try (var memory = MemoryAccount.current().scope()) {
      return new Item(
          rough.key(),
          rough.type(),
          rough.change(),
          rough.formerKey(),
          counts.refine(rough.table(), to.id(), stored(from), stored(to)),
          null,
          null);
    } catch (UnavailableException | OverloadedException | CancellationException e) {
      throw e;
    } catch (RuntimeException e) {
      // Its manifests are gone, damaged or too large. The summaries' numbers are still upper
      // bounds.
      read.markUncacheable();
      return rough;
    }
  }

  /** {@code byId} tells a renamed or replaced content from a changed one. */
  Item describe(ReadContext read, Change change, boolean byId) {
    State from = change.from();
    State to = change.to();
    ContentKey key = change.latest().key();
    Effect effect =
        from == null
            ? Effect.ADDED
            : to == null
                ? Effect.REMOVED
                : !byId
                    ? Effect.CHANGED
                    : !isInPlace(change)
                        ? Effect.REPLACED
                        : from.key().equals(key) ? Effect.CHANGED : Effect.RENAMED;
    TableDiff table = null;
    String problem = null;
    if (Stream.of(from, to)
        .filter(Objects::nonNull)
        .allMatch(each -> each.content() instanceof IcebergTable)) {
      try (var memory = MemoryAccount.current().scope()) {
        table = TableDiff.between(load(from), load(to));
      } catch (UnreadableFileException | ForbiddenException | TooLargeException e) {
        problem = e.getMessage();
        read.markUncacheable();
      }
    }
    List<String> properties =
        change.latest().content() instanceof Namespace
            ? TableChanges.ofProperties(propertiesOf(from), propertiesOf(to))
            : null;
    MemoryAccount.current()
        .charge(BYTES_PER_COLUMN * (2L + (table == null ? 0 : table.columns().size())));
    return new Item(
        key,
        change.latest().content().getType().name(),
        effect,
        from == null || from.key().equals(key) ? null : from.key(),
        table,
        properties,
        problem);
  }

  boolean isInAWarehouse(Content content) {
    return content instanceof IcebergTable table && warehouses.holds(table.getMetadataLocation());
  }

  private static boolean isInPlace(Change change) {
    return change.from() != null
        && change.to() != null
        && change.from().id().equals(change.to().id());
  }

  private static Map<String, String> propertiesOf(@Nullable State state) {
    return state != null && state.content() instanceof Namespace namespace
        ? namespace.getProperties()
        : Map.of();
  }

  private @Nullable TableMetadata load(@Nullable State state) {
    if (state != null && !isInAWarehouse(state.content())) {
      throw new ForbiddenException("The table is in no warehouse of this server.");
    }
    return state == null ? null : stored(state).metadata();
  }

  private Stored<TableMetadata> stored(State state) {
    return store.load(TableFormat.INSTANCE, state.key(), state.content());
  }
}
