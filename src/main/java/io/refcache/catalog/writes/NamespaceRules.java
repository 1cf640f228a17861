package io.refcache.catalog.writes;

import io.refcache.catalog.index.Index;
import io.refcache.model.IndexEntry;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.projectnessie.model.Conflict;
import org.projectnessie.model.Conflict.ConflictType;

/** Keeps every key under a chain of namespaces. */
public final class NamespaceRules {
  private NamespaceRules() {}

  /**
   * What would be wrong after some edits.
   *
   * @param edits puts and removals by key
   * @param current what {@code head} holds for the keys of the edits
   * @param created the keys of those puts that do not update a content in place
   */
  public static List<Conflict> check(
      Index head,
      Map<String, IndexEntry> edits,
      Map<String, IndexEntry> current,
      List<String> created) {
    var conflicts = new ArrayList<Conflict>();
    var ancestors = new TreeSet<String>();
    for (String key : created) {
      String parent = IndexEntry.parentOf(key);
      while (!parent.isEmpty() && ancestors.add(parent)) {
        parent = IndexEntry.parentOf(parent);
      }
    }
    Map<String, IndexEntry> stored = head.find(ancestors);
    for (String key : ancestors) {
      IndexEntry ancestor = edits.containsKey(key) ? edits.get(key) : stored.get(key);
      if (ancestor == null || ancestor.isRemoval()) {
        conflicts.add(KeyConflicts.of(ConflictType.NAMESPACE_ABSENT, key));
      } else if (!ancestor.isNamespace()) {
        conflicts.add(KeyConflicts.of(ConflictType.NOT_A_NAMESPACE, key));
      }
    }
    for (IndexEntry edit : edits.values()) {
      IndexEntry before = current.get(edit.key());
      boolean endsNamespace = before != null && before.isNamespace() && !edit.isNamespace();
      if (endsNamespace && hasSurvivingChild(head, edit.key(), edits)) {
        // Clients turn this into an error of their own only if it is the single conflict.
        return List.of(KeyConflicts.of(ConflictType.NAMESPACE_NOT_EMPTY, edit.key()));
      }
    }
    return conflicts;
  }

  private static boolean hasSurvivingChild(Index head, String key, Map<String, IndexEntry> edits) {
    for (Iterator<IndexEntry> children = head.scan(key + '\0', key + '\1'); children.hasNext(); ) {
      IndexEntry edit = edits.get(children.next().key());
      if (edit == null || !edit.isRemoval()) {
        return true;
      }
    }
    return false;
  }
}
