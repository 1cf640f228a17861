package io.refcache.api.nessie.trees;

import static java.util.Objects.requireNonNull;

import io.refcache.access.Action;
import io.refcache.access.Caller;
import io.refcache.access.Permission;
import io.refcache.api.http.ApiException;
import io.refcache.catalog.Repository;
import io.refcache.catalog.reads.Revision;
import io.refcache.iceberg.IcebergCatalog;
import io.refcache.settings.Settings;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.IcebergContent;
import org.projectnessie.model.MergeKeyBehavior;
import org.projectnessie.model.Operation;

/**
 * A content's id and its location each lead to files, so with access rules on, a caller may choose
 * neither freely. Without a warehouse, it builds and does nothing.
 */
@Singleton
record PointerRights(Settings settings, Repository repository, Provider<IcebergCatalog> catalog) {
  /** Judges against the expected commit, since the write lands only if its keys are still so. */
  void ofCommit(Caller caller, Revision branch, List<Operation> operations) {
    if (!appliesTo(caller) || operations.stream().noneMatch(each -> tableOf(each) != null)) {
      return;
    }
    Map<String, Map.Entry<ContentKey, Content>> byId = new HashMap<>();
    Map<ContentKey, Content> before =
        repository.contents(
            repository.resolve(branch, "Expected hash").commit(),
            operations.stream().map(Operation::getKey).distinct().toList());
    before.forEach((key, content) -> byId.put(content.getId(), Map.entry(key, content)));
    String ref = branch.nameOrDetached();
    for (Operation operation : operations) {
      IcebergContent table = tableOf(operation);
      var earlier = table == null ? null : byId.get(table.getId());
      // The commit itself refuses an unknown id.
      if (table == null || (table.getId() != null && earlier == null)) {
        continue;
      }
      ContentKey key = operation.getKey();
      boolean stays = earlier != null && earlier.getKey().equals(key);
      caller.require(
          new Action(
              stays ? Permission.UPDATE_ENTITY : Permission.CREATE_ENTITY,
              ref,
              key,
              table.getType()));
      if (earlier != null && !stays) {
        // Else a new name could show a table to a caller who may only drop it.
        caller.require(
            new Action(
                Permission.READ_ENTITY_VALUE, ref, earlier.getKey(), earlier.getValue().getType()));
      }
      check(caller, key, table, earlier == null ? null : earlier.getValue());
    }
  }

  /** Judges against the target's content, which must be the expected one for the merge to land. */
  void ofMerge(Caller caller, String branch, List<MergeKeyBehavior> modes) {
    for (MergeKeyBehavior mode : appliesTo(caller) ? modes : List.<MergeKeyBehavior>of()) {
      Content resolved = mode.getResolvedContent();
      Content expected = mode.getExpectedTargetContent();
      if (resolved == null || expected == null) {
        continue;
      }
      if (resolved.getId() != null && !resolved.getId().equals(expected.getId())) {
        throw ApiException.of(
            403,
            "The resolvedContent of key '%s' must have the id of its expectedTargetContent, or none. Another id would lead to another table's files."
                .formatted(mode.getKey()));
      }
      if (resolved instanceof IcebergContent table) {
        caller.require(
            new Action(Permission.UPDATE_ENTITY, branch, mode.getKey(), table.getType()));
        var tip = repository.resolve(new Revision(branch, null, List.of()), "Hash").commit();
        // Not the client's word for it, since the check gives directories to that id.
        Content present = repository.contents(tip, List.of(mode.getKey())).get(mode.getKey());
        boolean asExpected =
            present != null && requireNonNull(present.getId()).equals(expected.getId());
        check(caller, mode.getKey(), table, asExpected ? present : null);
      }
    }
  }

  private boolean appliesTo(Caller caller) {
    return caller.isLimited() && !settings.catalog().warehouses().isEmpty();
  }

  private void check(
      Caller caller, ContentKey key, IcebergContent table, @Nullable Content before) {
    try {
      catalog.get().guardedPointers().check(caller, key, table, before);
    } catch (ForbiddenException e) {
      throw ApiException.of(403, "Key '%s' cannot point there. %s".formatted(key, e.getMessage()));
    }
  }

  private static @Nullable IcebergContent tableOf(Operation operation) {
    return operation instanceof Operation.Put put
            && put.getContent() instanceof IcebergContent table
        ? table
        : null;
  }
}
