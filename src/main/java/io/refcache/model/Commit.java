package io.refcache.model;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.projectnessie.model.CommitMeta;

/**
 * One state of all keys, and how it came about.
 *
 * @param index the root of the key index; the empty hash if there are no keys
 * @param operations the puts and removals in key order, unless they are in {@code operationTree}
 * @param operationTree the root of a tree of the operations if there are many, so that walking
 *     history never loads them; else the empty hash
 * @param meta without the hash and the parents
 * @param nonce keeps the ids of two like requests apart; {@link #IMPORTED} if the id was given
 */
public record Commit(
    Hash id,
    Ancestry ancestry,
    Hash index,
    List<IndexEntry> operations,
    Hash operationTree,
    CommitMeta meta,
    long nonce)
    implements StoredObject {

  /** The nonce of a commit whose id is not the digest of its bytes. */
  public static final long IMPORTED = 0;

  public static Instant timeOf(CommitMeta meta) {
    return Objects.requireNonNullElse(meta.getCommitTime(), Instant.EPOCH);
  }

  /** The metadata as clients see it: with the hash and the parents. */
  public CommitMeta fullMeta() {
    var full = meta.toBuilder().hash(id.toString());
    full.addParentCommitHashes(ancestry.parent().toString());
    ancestry.mergeParents().forEach(parent -> full.addParentCommitHashes(parent.toString()));
    return full.build();
  }

  @Override
  public int heapBytes() {
    int bytes = 1024 + 80 * ancestry.mergeParents().size() + 2 * meta.getMessage().length();
    bytes += heapBytes(meta.getAllAuthors()) + heapBytes(meta.getAllSignedOffBy());
    for (var property : meta.getAllProperties().entrySet()) {
      bytes += 160 + 2 * property.getKey().length() + heapBytes(property.getValue());
    }
    for (IndexEntry operation : operations) {
      bytes += operation.heapBytes();
    }
    return bytes;
  }

  private static int heapBytes(List<String> texts) {
    int bytes = 0;
    for (String text : texts) {
      bytes += 56 + 2 * text.length();
    }
    return bytes;
  }

  /** Leaves out the jump, which the parent reaches. */
  @Override
  public List<Hash> references() {
    var ids = new ArrayList<>(List.of(ancestry.parent(), index, operationTree));
    ids.addAll(ancestry.mergeParents());
    operations.forEach(operation -> ids.add(operation.target()));
    ids.removeIf(Hash::isEmpty);
    return ids;
  }
}
