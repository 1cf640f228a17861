package io.refcache.tools.gc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Longs;
import io.refcache.cluster.node.Stores;
import io.refcache.iceberg.tables.Successions;
import io.refcache.iceberg.tables.Successions.Note;
import io.refcache.iceberg.tables.Successions.Secret;
import io.refcache.model.Commit;
import io.refcache.model.Hash;
import io.refcache.model.StoredContent;
import io.refcache.tools.ObjectLink;
import io.refcache.tools.ObjectLoader;
import io.refcache.tools.disk.Codec;
import io.refcache.tools.disk.DiskQueue;
import io.refcache.tools.disk.DiskSet;
import io.refcache.tools.disk.TempFiles;
import io.refcache.tools.files.FileWalk;
import io.refcache.tools.files.FileWalk.Named;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.IcebergTable;

/**
 * Finds the metadata files that need not be read, by their commits' {@link Successions notes}. Such
 * a file follows one that is kept too, and adds only what a file that was read has named.
 */
final class Successors {
  private static final int COMMITS_PER_ROUND = 4000;

  /** A content that a commit has put, and that commit's note, which may be another table's. */
  private record Put(Hash content, String note) {}

  private record Successor(Named file, Note note) {}

  private static final Codec<Put> CODEC =
      new Codec<>(
          (out, put) -> {
            Codec.writeBytes(out, put.content().toBytes());
            Codec.writeBytes(out, put.note().getBytes(UTF_8));
          },
          in -> new Put(Codec.readHash(in), new String(Codec.readBytes(in), UTF_8)));

  private final ObjectLoader loader;
  private final @Nullable Secret secret;
  private final DiskQueue<Put> puts;
  private final DiskSet kept;
  private final DiskSet named;

  Successors(Stores stores, TempFiles files) {
    this.loader = ObjectLoader.refusingDamage(stores);
    this.secret = new Successions(stores.values()).secret().orElse(null);
    this.puts = new DiskQueue<>(files, CODEC);
    this.kept = new DiskSet(files);
    this.named = new DiskSet(files);
  }

  void add(Commit commit) {
    String note = commit.meta().getProperties().get(Successions.PROPERTY);
    if (note != null && secret != null) {
      commit.operations().stream()
          .filter(operation -> operation.type().equals(Content.Type.ICEBERG_TABLE))
          .forEach(operation -> puts.add(new Put(operation.target(), note)));
    }
  }

  /** A metadata file whose files will be marked. */
  void noteKept(String file) {
    note(kept, file);
  }

  /** A file that a metadata file names. */
  void noteNamed(String file) {
    note(named, file);
  }

  private void note(DiskSet set, String file) {
    if (secret != null) {
      set.add(Longs.toByteArray(secret.idOf(file)));
    }
  }

  /** Enters those that it spares in {@code read}, as the walk's visitor does the others. */
  void addTo(FileWalk walk, DiskSet read) {
    while (!puts.isEmpty()) {
      for (List<Successor> open = load(puts.poll(COMMITS_PER_ROUND)); !open.isEmpty(); ) {
        // A table's newest file names what many before it have added.
        Set<UUID> reading = new HashSet<>();
        List<Successor> later = new ArrayList<>();
        for (Successor each : open) {
          if (each.note().added().stream().map(Longs::toByteArray).allMatch(named::contains)) {
            walk.addUnread(each.file());
            read.add(each.file().location().getBytes(UTF_8));
          } else if (reading.add(each.file().table())) {
            walk.add(each.file());
          } else {
            later.add(each);
          }
        }
        walk.readTables();
        open = later;
      }
    }
  }

  private List<Successor> load(List<Put> batch) {
    Map<Hash, Named> files = new HashMap<>();
    loader.load(
        batch.stream().map(put -> new ObjectLink(put.content(), null)).distinct().toList(),
        found -> {
          if (found.object() instanceof StoredContent stored
              && stored.content() instanceof IcebergTable table) {
            files.put(stored.id(), Named.by(table));
          }
        });
    List<Successor> all = new ArrayList<>();
    for (Put put : batch) {
      Named file = requireNonNull(files.get(put.content()));
      requireNonNull(secret)
          .read(put.note(), file.location())
          .filter(note -> kept.contains(Longs.toByteArray(note.before())))
          .ifPresent(note -> all.add(new Successor(file, note)));
    }
    return all;
  }
}
