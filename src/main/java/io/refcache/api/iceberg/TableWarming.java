package io.refcache.api.iceberg;

import io.refcache.iceberg.tables.MetadataStore;
import io.refcache.model.StoredContent;
import io.refcache.store.OwnerStore;
import io.refcache.store.postgres.PostgresOwnerStore;
import io.refcache.store.postgres.connection.Database;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import java.util.Optional;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.IcebergContent;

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
   * @return the name of the shared value that a load of the table reads, if any
   */
  public Optional<String> load(ContentKey key, StoredContent stored, boolean onBranch) {
    if (stored.content() instanceof IcebergContent content
        && !owners.directoriesOf(MetadataStore.idOf(content)).isEmpty()) {
      var pointer = pointers.get().pointerTo(stored, FileRights.NONE, onBranch);
      answers.get().served(key, pointer, TableAnswers.Form.PLAIN, false);
      return Optional.ofNullable(pointer.idsName());
    }
    return Optional.empty();
  }
}
