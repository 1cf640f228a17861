package io.refcache.api.nessie.trees;

import io.refcache.catalog.Repository;
import io.refcache.iceberg.IcebergCatalog;
import io.refcache.model.Hash;
import io.refcache.model.Ref;
import io.refcache.settings.Settings;
import io.refcache.store.RefStore;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.IcebergContent;
import org.projectnessie.model.MergeKeyBehavior;
import org.projectnessie.model.Operation;

/** Refuses contents that name deleted files. Without a warehouse, it builds and does nothing. */
@Singleton
record PointerChecks(
    Settings settings, RefStore refs, Repository repository, Provider<IcebergCatalog> catalog) {
  void ofCommit(String branch, List<Operation> operations) {
    Map<ContentKey, IcebergContent> puts = new HashMap<>();
    for (Operation operation : operations) {
      if (operation instanceof Operation.Put put
          && put.getContent() instanceof IcebergContent content) {
        puts.put(put.getKey(), content);
      }
    }
    check(branch, puts);
  }

  void ofMerge(String branch, List<MergeKeyBehavior> modes) {
    Map<ContentKey, IcebergContent> puts = new HashMap<>();
    for (MergeKeyBehavior mode : modes) {
      if (mode.getResolvedContent() instanceof IcebergContent content) {
        puts.put(mode.getKey(), content);
      }
    }
    check(branch, puts);
  }

  private void check(String branch, Map<ContentKey, IcebergContent> puts) {
    if (!puts.isEmpty() && !settings.catalog().warehouses().isEmpty()) {
      catalog
          .get()
          .clientPointers()
          .check(
              puts,
              keys ->
                  repository.contents(refs.find(branch).map(Ref::tip).orElse(Hash.EMPTY), keys));
    }
  }
}
