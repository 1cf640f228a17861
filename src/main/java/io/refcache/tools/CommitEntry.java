package io.refcache.tools;

import io.refcache.model.Commit;
import io.refcache.model.Hash;
import io.refcache.tools.disk.Codec;
import java.util.Comparator;

/**
 * What it takes to sort commits and to batch them.
 *
 * @param bytes the size of the stored object
 */
public record CommitEntry(Hash id, long generation, int bytes) {
  public static final Comparator<CommitEntry> PARENTS_FIRST =
      Comparator.comparingLong(CommitEntry::generation);

  public static final Codec<CommitEntry> CODEC =
      new Codec<>(
          (out, commit) -> {
            Codec.writeBytes(out, commit.id().toBytes());
            out.writeLong(commit.generation());
            out.writeInt(commit.bytes());
          },
          in -> new CommitEntry(Codec.readHash(in), in.readLong(), in.readInt()));

  public static CommitEntry of(Commit commit, int bytes) {
    return new CommitEntry(commit.id(), commit.ancestry().generation(), bytes);
  }
}
