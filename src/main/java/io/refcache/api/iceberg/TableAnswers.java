package io.refcache.api.iceberg;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.refcache.api.http.Answer;
import io.refcache.api.iceberg.TablePointers.Pointer;
import io.refcache.cluster.cache.results.Memoizer;
import io.refcache.cluster.cache.results.Result;
import io.refcache.cluster.cache.results.ResultCache;
import io.refcache.iceberg.IcebergCatalog;
import io.refcache.iceberg.format.TableFormat;
import io.refcache.iceberg.format.ViewFormat;
import io.refcache.iceberg.planning.ClientPlanning;
import io.refcache.iceberg.tables.MemoryRefusals;
import io.refcache.iceberg.tables.MetadataStore;
import io.refcache.iceberg.tables.Stored;
import io.refcache.iceberg.tables.TableIds;
import io.refcache.iceberg.tables.WritePaths;
import io.refcache.iceberg.warehouse.Location;
import io.refcache.model.UnavailableException;
import jakarta.inject.Singleton;
import java.util.List;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.IcebergTable;

/**
 * The second cached step of reading a table or view: the content gives the answer, which a commit
 * to another table therefore leaves alone.
 */
@Singleton
final class TableAnswers {
  /**
   * One of the answers for a content.
   *
   * @param path the table's if the client is to have its requests signed, else empty
   * @param subdirectory where the client is to put new files; null for where the table says
   */
  record Form(boolean refsOnly, Delegation delegation, String path, @Nullable String subdirectory) {
    static final Form PLAIN = new Form(false, Delegation.NONE, "", null);
  }

  /** A finished answer, whose ending starts at {@code endingAt}. */
  record Loaded(
      Answer answer,
      int endingAt,
      boolean clientPlans,
      List<Location> directories,
      List<Location> writeBases,
      int lastColumn,
      int lastPartitionField) {}

  private final MetadataStore store;
  private final TableIds ids;
  private final Memoizer<Loaded> answers;

  TableAnswers(IcebergCatalog catalog, ResultCache<Result> results) {
    this.store = catalog.metadata();
    this.ids = catalog.ids();
    this.answers =
        new Memoizer<>(
            results,
            "ICEBERG_METADATA",
            loaded ->
                loaded.answer().heapBytes()
                    + 512 * (loaded.directories().size() + loaded.writeBases().size()));
  }

  /** With the ids that any branch has given out, so that a client's next column gets a free one. */
  Loaded served(ContentKey key, Pointer pointer, Form form, boolean stale) {
    Loaded own = loaded(key, pointer, form, null);
    if (pointer.idsName() == null || stale) {
      return own;
    }
    TableIds.Highest highest = ids.highest(pointer.idsName());
    return highest.exceeds(own.lastColumn(), own.lastPartitionField())
        ? loaded(key, pointer, form, highest)
        : own;
  }

  Loaded loaded(ContentKey key, Pointer pointer, Form form, TableIds.@Nullable Highest highest) {
    boolean refsOnly = form.refsOnly();
    return answers.get(
        !form.equals(Form.PLAIN) || highest != null
            ? pointer.identity()
                + "\n"
                + refsOnly
                + "\n"
                + form.delegation()
                + form.path()
                + "\n"
                + form.subdirectory()
                + (highest == null ? "" : "\n" + highest.column() + " " + highest.partitionField())
            : pointer.identity(),
        () ->
            MemoryRefusals.naming(
                key,
                () -> {
                  Content content = requireNonNull(pointer.content());
                  Stored<TableMetadata> whole =
                      content instanceof IcebergTable ? table(key, content, highest) : null;
                  boolean clientPlans = whole != null && ClientPlanning.isNeeded(whole);
                  Stored<?> stored =
                      whole == null
                          ? store.load(ViewFormat.INSTANCE, key, content)
                          : refsOnly
                              ? whole.with(TableFormat.withoutHistory(whole.metadata()))
                              : whole;
                  // A space keeps the two forms' ETags apart where they hold the same snapshots.
                  ByteString beginning =
                      MetadataBody.beginning(stored, form.subdirectory())
                          .concat(ByteString.copyFromUtf8(refsOnly ? " " : ""));
                  byte[] ending =
                      MetadataBody.ending(
                          requireNonNull(pointer.warehouse()),
                          form.delegation(),
                          form.path(),
                          clientPlans);
                  TableMetadata table =
                      stored.metadata() instanceof TableMetadata metadata ? metadata : null;
                  return new Loaded(
                      Answer.ofRead(beginning.concat(ByteString.copyFrom(ending))),
                      beginning.size(),
                      clientPlans,
                      stored.directories(),
                      WritePaths.bases(stored),
                      table == null ? 0 : table.lastColumnId(),
                      table == null ? 0 : TableIds.lastPartitionField(table));
                }));
  }

  private Stored<TableMetadata> table(
      ContentKey key, Content content, TableIds.@Nullable Highest highest) {
    Stored<TableMetadata> stored = store.load(TableFormat.INSTANCE, key, content);
    try {
      ids.note(MetadataStore.idOf(content), stored.metadata());
    } catch (UnavailableException e) {
      // Reads go on while the database takes no writes. The table's next commit or merge notes
      // them.
    }
    return highest == null ? stored : stored.with(TableIds.served(stored.metadata(), highest));
  }
}
