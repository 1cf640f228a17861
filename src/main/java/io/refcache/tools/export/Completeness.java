package io.refcache.tools.export;

import io.refcache.model.Commit;
import io.refcache.model.Hash;
import io.refcache.model.StoredObject;
import io.refcache.tools.ObjectLink;
import io.refcache.tools.ObjectWalk;
import io.refcache.tools.disk.DiskQueue;
import io.refcache.tools.disk.DiskSet;
import io.refcache.tools.disk.TempFiles;
import java.util.Optional;

/** Checks that the objects of an export lack nothing, which its checksum cannot tell. */
final class Completeness {
  private final DiskSet commits;
  private final DiskSet others;
  private final DiskSet named;

  /** Those that were first named since the last commit. */
  private final DiskQueue<ObjectLink> due;

  Completeness(TempFiles files) {
    this.commits = new DiskSet(files);
    this.others = new DiskSet(files);
    this.named = new DiskSet(files);
    this.due = new DiskQueue<>(files, ObjectLink.CODEC);
  }

  /** Takes the next object. For a commit, gives an id that should have come before and has not. */
  Optional<Hash> add(StoredObject object) {
    (object instanceof Commit ? commits : others).add(object.id().toBytes());
    for (Hash id : ObjectWalk.allLinks(object)) {
      if (named.add(id.toBytes())) {
        due.add(new ObjectLink(id, object.id()));
      }
    }
    if (object instanceof Commit) {
      for (ObjectLink link = due.poll(); link != null; link = due.poll()) {
        if (!others.contains(link.id().toBytes()) && !hasCommit(link.id())) {
          return Optional.of(link.id());
        }
      }
    }
    return Optional.empty();
  }

  boolean hasCommit(Hash id) {
    return id.isEmpty() || commits.contains(id.toBytes());
  }
}
