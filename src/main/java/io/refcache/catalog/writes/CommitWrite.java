package io.refcache.catalog.writes;

import static io.refcache.model.RepositoryException.badRequest;
import static java.util.Objects.requireNonNullElseGet;

import io.refcache.catalog.index.Index;
import io.refcache.catalog.writes.CommitFactory.Parents;
import io.refcache.catalog.writes.KeyChange.Kind;
import io.refcache.model.Hash;
import io.refcache.model.IndexEntry;
import io.refcache.model.RefEvent;
import io.refcache.model.RepositoryException;
import io.refcache.support.MemoryAccount;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Branch;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.CommitResponse;
import org.projectnessie.model.CommitResponse.AddedContent;
import org.projectnessie.model.Conflict;
import org.projectnessie.model.Conflict.ConflictType;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.Operation;

/**
 * The rules of a commit. All that does not depend on the branch, such as encoding contents, is done
 * in the constructor: on the caller's thread, and once.
 */
public final class CommitWrite {
  /** Makes a batch hold at most 250 commits. */
  private static final int LEAST_WEIGHT = 40;

  /** The heap for one operation's entries here, and for its part of the answer or of a refusal. */
  private static final int BYTES_PER_OPERATION = 560;

  /**
   * All that a commit asks of one key; with neither a deletion nor a put, that it is unchanged.
   *
   * @param isNew the put came without a content id
   */
  private record Request(
      ContentKey key, boolean deletes, @Nullable PreparedContent put, boolean isNew) {}

  private final TargetBranch target;
  private final CommitMeta meta;
  private final CommitMetadata signer;
  private final Consumer<List<KeyChange>> check;
  private final SortedMap<String, Request> requests = new TreeMap<>();
  private final Map<String, IndexEntry> edits = new LinkedHashMap<>();
  private final List<AddedContent> added = new ArrayList<>();

  public CommitWrite(
      TargetBranch target,
      CommitMeta meta,
      List<Operation> operations,
      Map<ContentKey, UUID> newIds,
      Clock clock,
      WriteContext context) {
    this.target = target;
    this.meta = CommitMetadata.check(meta);
    this.signer = new CommitMetadata(clock, context.committer());
    this.check = context.check();
    if (operations.isEmpty()) {
      throw badRequest("A commit needs at least one operation.");
    }
    var contentIds = new HashSet<String>();
    for (Operation operation : operations) {
      add(operation, newIds.get(operation.getKey()), contentIds);
    }
    requests.forEach(
        (key, request) -> {
          if (request.put() != null) {
            edits.put(key, request.put().entry());
          } else if (request.deletes()) {
            edits.put(key, IndexEntry.removal(key));
          }
        });
  }

  public RefWrite<CommitResponse> toWrite() {
    return new RefWrite<>(CommitResponse.class, LEAST_WEIGHT + requests.size() - 1, this::plan);
  }

  private void add(Operation operation, @Nullable UUID newId, Set<String> contentIds) {
    ContentKey contentKey = operation.getKey();
    String key = PreparedContent.keyOf(contentKey);
    MemoryAccount.current().charge(BYTES_PER_OPERATION + 2L * key.length());
    Request earlier = requests.get(key);
    Content content = operation instanceof Operation.Put put ? put.getContent() : null;
    boolean isNew = content != null && content.getId() == null;
    if (earlier != null && !(isNew && earlier.deletes() && earlier.put() == null)) {
      throw badRequest("Duplicate key in commit operations: '" + contentKey + "'.");
    }
    if (content == null) {
      boolean deletes = operation instanceof Operation.Delete;
      requests.put(key, new Request(contentKey, deletes, null, false));
      return;
    }
    if (isNew) {
      String contentId = requireNonNullElseGet(newId, RandomIds::contentId).toString();
      content = content.withId(contentId);
      added.add(AddedContent.addedContent(contentKey, contentId));
    } else if (!contentIds.add(content.getId())) {
      throw badRequest("Duplicate content ID in commit operations, at key '" + contentKey + "'.");
    }
    requests.put(
        key, new Request(contentKey, earlier != null, PreparedContent.of(key, content), isNew));
  }

  private CommitResponse plan(PendingRef draft) {
    Index expected = draft.graph().index(target.expected(draft));
    Index head = draft.graph().index(draft.tip());
    Map<String, IndexEntry> now = head.find(requests.keySet());
    Map<String, IndexEntry> then =
        expected.root().equals(head.root()) ? now : expected.find(requests.keySet());

    // The check comes first, so that no refusal tells a caller about keys that are not theirs.
    List<KeyChange> changes = keyChanges(then, now);
    check.accept(changes);
    List<Conflict> conflicts =
        NamespaceRules.check(head, edits, replaced(then, now), createdKeys(then));
    if (conflicts.isEmpty()) {
      conflicts = keyConflicts(then, now);
    }
    if (!conflicts.isEmpty()) {
      throw RepositoryException.conflict(conflicts);
    }

    for (Request request : requests.values()) {
      if (request.put() != null) {
        draft.workspace().add(request.put().object());
      }
    }
    Hash commit =
        draft.newCommit(Parents.of(draft.tip()), List.copyOf(edits.values()), signer.sign(meta));
    var response =
        CommitResponse.builder().targetBranch(Branch.of(target.name(), commit.toString()));
    if (!added.isEmpty()) {
      response.addedContents(added);
    }
    draft.advanceTo(commit, RefEvent.Kind.COMMIT, null, changes);
    return response.build();
  }

  /** What the commit means to replace. A put that meets a key it did not know is a KEY_EXISTS. */
  private Map<String, IndexEntry> replaced(
      Map<String, IndexEntry> then, Map<String, IndexEntry> now) {
    var replaced = new HashMap<>(now);
    requests.forEach(
        (key, request) -> {
          if (!request.deletes() && !then.containsKey(key)) {
            replaced.remove(key);
          }
        });
    return replaced;
  }

  private List<KeyChange> keyChanges(Map<String, IndexEntry> then, Map<String, IndexEntry> now) {
    var changes = new ArrayList<KeyChange>(requests.size());
    requests.forEach(
        (key, request) -> {
          IndexEntry before = then.get(key);
          if (request.deletes()) {
            Content.Type type = before == null ? Content.Type.UNKNOWN : before.type();
            changes.add(new KeyChange(Kind.DELETE, request.key(), type));
          }
          if (request.put() != null) {
            Kind kind = request.isNew() || before == null ? Kind.CREATE : Kind.UPDATE;
            changes.add(new KeyChange(kind, request.key(), request.put().entry().type()));
          } else if (!request.deletes()) {
            Stream.of(before, now.get(key))
                .filter(Objects::nonNull)
                .map(IndexEntry::type)
                .distinct()
                .forEach(type -> changes.add(new KeyChange(Kind.READ, request.key(), type)));
          }
        });
    return changes;
  }

  /** Checks the content id of each put, and returns the new and renamed keys. */
  private List<String> createdKeys(Map<String, IndexEntry> then) {
    var deletedIds = new HashSet<UUID>();
    requests.forEach(
        (key, request) -> {
          IndexEntry before = then.get(key);
          if (request.deletes() && before != null) {
            deletedIds.add(before.contentId());
          }
        });
    var created = new ArrayList<String>();
    requests.forEach(
        (key, request) -> {
          if (request.put() == null) {
            return;
          }
          UUID contentId = request.put().entry().contentId();
          IndexEntry before = request.deletes() ? null : then.get(key);
          if (before == null) {
            if (!request.isNew() && !deletedIds.contains(contentId)) {
              throw badRequest(
                  "Key '" + request.key() + "' is new, so its value must not have a content ID.");
            }
            created.add(key);
          } else if (!before.contentId().equals(contentId)) {
            throw badRequest(
                "Key '%s' already exists, so its value must carry its content ID, %s, but has %s."
                    .formatted(
                        request.key(),
                        before.contentId(),
                        request.isNew() ? "no content ID" : contentId));
          }
        });
    return created;
  }

  private List<Conflict> keyConflicts(Map<String, IndexEntry> then, Map<String, IndexEntry> now) {
    var conflicts = new ArrayList<Conflict>();
    requests.forEach(
        (key, request) -> {
          IndexEntry before = then.get(key);
          Conflict conflict = KeyConflicts.compare(key, before, now.get(key));
          if (conflict != null) {
            conflicts.add(conflict);
          } else if (request.deletes()) {
            if (before == null) {
              conflicts.add(KeyConflicts.of(ConflictType.KEY_DOES_NOT_EXIST, key));
            }
          } else if (before != null
              && request.put() != null
              && !before.type().equals(request.put().entry().type())) {
            conflicts.add(KeyConflicts.of(ConflictType.PAYLOAD_DIFFERS, key));
          }
        });
    return conflicts;
  }
}
