package io.refcache.api.history;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterators;
import io.refcache.api.http.ApiException;
import io.refcache.api.http.BodyWriter;
import io.refcache.api.http.Paging;
import io.refcache.api.http.Query;
import io.refcache.api.nessie.ApiVersion;
import io.refcache.api.nessie.Keys;
import io.refcache.api.nessie.Revisions;
import io.refcache.api.nessie.trees.CommitReads;
import io.refcache.api.nessie.trees.PageToken;
import io.refcache.api.serving.AuthorizedCommit;
import io.refcache.api.serving.Read;
import io.refcache.api.serving.ReadContext;
import io.refcache.catalog.Repository;
import io.refcache.catalog.reads.KeyRange;
import io.refcache.catalog.reads.Revision;
import io.refcache.cluster.cache.results.ResultKind;
import io.refcache.iceberg.IcebergCatalog;
import io.refcache.iceberg.format.TableFormat;
import io.refcache.iceberg.tables.MetadataStore;
import io.refcache.iceberg.tables.TableDiff;
import io.refcache.iceberg.warehouse.UnreadableFileException;
import io.refcache.iceberg.warehouse.Warehouses;
import io.refcache.model.Hash;
import io.refcache.model.TooLargeException;
import io.refcache.support.MemoryAccount;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.DiffResponse.DiffEntry;
import org.projectnessie.model.IcebergTable;

/** Diffs in a table's terms. Written as if no cache existed. */
@Singleton
final class TableDiffs {
  private static final ResultKind TABLE_DIFF =
      new ResultKind("TABLE_DIFF", 1, ResultKind.Source.COMMITS, ResultKind.Cost.FILES);
  private static final int DEFAULT_PAGE = 50;
  private static final int LARGEST_PAGE = 250;
  private static final int BYTES_PER_COLUMN = 400;

  /** Each table takes two reads of storage, so a page that has taken this long ends early. */
  private static final Duration PAGE_TIME = Duration.ofSeconds(10);

  enum Effect {
    ADDED,
    REMOVED,
    CHANGED
  }

  /** {@code table} is null for any other content, and where {@code problem} says why. */
  record Item(
      ContentKey key,
      String type,
      Effect change,
      @Nullable TableDiff table,
      @Nullable String problem) {}

  /** With {@code since-fork}, {@code fromHash} is the merge base. */
  record Page(
      String fromHash, String toHash, List<Item> diffs, boolean hasMore, @Nullable String token) {}

  private final Repository repository;
  private final Revisions revisions;
  private final Warehouses warehouses;
  private final MetadataStore store;

  TableDiffs(Repository repository, Revisions revisions, IcebergCatalog catalog) {
    this.repository = repository;
    this.revisions = revisions;
    this.warehouses = catalog.warehouses();
    this.store = catalog.metadata();
  }

  Read<BodyWriter> describe(String rawQuery) {
    var query = new Query(rawQuery);
    if (query.get("to") == null) {
      throw ApiException.badRequest("The parameter 'to' is required");
    }
    List<Revision> sides =
        Stream.of("from", "to")
            .map(
                name ->
                    Revision.parse(
                        requireNonNullElse(query.get(name), "-"), revisions.defaultBranch()))
            .toList();
    return new Read<>(TABLE_DIFF, sides, rawQuery, read -> ApiVersion.V2.body(page(read, query)));
  }

  private Page page(ReadContext read, Query query) {
    PageToken token = PageToken.of(query, PageToken.Listing.TABLE_DIFF, 3);
    AuthorizedCommit before =
        CommitReads.authorize(read, 0, token == null ? null : token.hash(0), "\"From\" hash");
    AuthorizedCommit after =
        CommitReads.authorize(read, 1, token == null ? null : token.hash(1), "\"To\" hash");
    Hash to = after.at().commit();
    Hash from =
        query.flag("since-fork")
            ? repository.mergeBase(before.at().commit(), to)
            : before.at().commit();
    String key = query.exact("key");
    var range =
        new KeyRange(
            token == null ? null : token.key(2),
            null,
            key == null ? null : Keys.parse(key),
            List.of());
    Iterator<DiffEntry> diffs =
        Iterators.filter(
            repository.diff(from, to, range, any -> true),
            diff ->
                before.shows(diff.getKey(), diff.getFrom())
                    && after.shows(diff.getKey(), diff.getTo()));

    int size = Paging.size(query, DEFAULT_PAGE, LARGEST_PAGE);
    long began = System.nanoTime();
    List<Item> items = new ArrayList<>();
    while (items.size() < size
        && System.nanoTime() - began < PAGE_TIME.toNanos()
        && diffs.hasNext()) {
      Item item = describe(diffs.next());
      MemoryAccount.current()
          .charge(
              BYTES_PER_COLUMN * (2L + (item.table() == null ? 0 : item.table().columns().size())));
      items.add(item);
      if (item.problem() != null) {
        read.markUncacheable();
      }
    }
    return new Page(
        from.toString(),
        to.toString(),
        items,
        diffs.hasNext(),
        diffs.hasNext()
            ? PageToken.encode(
                PageToken.Listing.TABLE_DIFF,
                before.at().commit(),
                to,
                diffs.next().getKey().toPathStringEscaped())
            : null);
  }

  private Item describe(DiffEntry diff) {
    Content from = diff.getFrom();
    Content to = diff.getTo();
    Effect effect = from == null ? Effect.ADDED : to == null ? Effect.REMOVED : Effect.CHANGED;
    String type = requireNonNull(to != null ? to : from).getType().name();
    if (!Stream.of(from, to).filter(Objects::nonNull).allMatch(IcebergTable.class::isInstance)) {
      return new Item(diff.getKey(), type, effect, null, null);
    }
    try (var memory = MemoryAccount.current().scope()) {
      return new Item(
          diff.getKey(),
          type,
          effect,
          TableDiff.between(load(diff.getKey(), from), load(diff.getKey(), to)),
          null);
    } catch (UnreadableFileException | ForbiddenException | TooLargeException e) {
      return new Item(diff.getKey(), type, effect, null, e.getMessage());
    }
  }

  private @Nullable TableMetadata load(ContentKey key, @Nullable Content content) {
    if (content instanceof IcebergTable table && !warehouses.holds(table.getMetadataLocation())) {
      throw new ForbiddenException("The table is in no warehouse of this server.");
    }
    return content == null ? null : store.load(TableFormat.INSTANCE, key, content).metadata();
  }
}
