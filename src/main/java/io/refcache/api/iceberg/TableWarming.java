package io.refcache.api.iceberg;

import io.refcache.iceberg.tables.MetadataStore;
import io.refcache.model.StoredContent;
import io.refcache.store.OwnerStore;
import io.refcache.store.postgres.PostgresOwnerStore;
import io.refcache.store.postgres.connection.Database;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.IcebergContent;
import org.projectnessie.model.IcebergTable;

/** Loads a table or view into the caches before anyone asks for it. */
@Singleton
public final class TableWarming {
  private final OwnerStore owners;
  private final Provider<TablePointers> pointers;
  private final Provider<TableAnswers> answers;

  TableWarming(
      Database database, Provider<TablePointers> pointers, Provider<TableAnswers> answers) {
    this.owners = new PostgresOwnerStore(database);
    this.pointers = pointers;
    this.answers = answers;
  }

  /**
   * Blocks. A table that owns no directory is left alone: its readers use Nessie's API, and a first
   * load would claim its directories.
   *
   * @return whether it has loaded a table
   */
  public boolean load(ContentKey key, StoredContent stored, boolean onBranch) {
    if (stored.content() instanceof IcebergContent content
        && !owners.directoriesOf(MetadataStore.idOf(content)).isEmpty()) {
      answers
          .get()
          .served(
              key,
              pointers.get().pointerTo(stored, FileRights.NONE, onBranch),
              TableAnswers.Form.PLAIN,
              false);
      return content instanceof IcebergTable;
    }
    return false;
  }
}
