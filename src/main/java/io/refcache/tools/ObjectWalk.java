package io.refcache.tools;

import io.refcache.model.Commit;
import io.refcache.model.EncodedObject;
import io.refcache.model.Hash;
import io.refcache.model.StoredObject;
import io.refcache.tools.disk.DiskQueue;
import io.refcache.tools.disk.DiskSet;
import io.refcache.tools.disk.TempFiles;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Visits stored objects, each once over all calls. It keeps nothing but ids, and those on disk. */
public final class ObjectWalk {
  private static final int OBJECTS_PER_LOAD = 1000;

  private final ObjectLoader loader;
  private final Function<StoredObject, List<Hash>> links;
  private final DiskSet reached;
  private final DiskQueue<ObjectLink> waiting;

  public ObjectWalk(
      TempFiles files, ObjectLoader loader, Function<StoredObject, List<Hash>> links) {
    this.loader = loader;
    this.links = links;
    this.reached = new DiskSet(files);
    this.waiting = new DiskQueue<>(files, ObjectLink.CODEC);
  }

  /** All that an object refers to. Jumps let one load fetch many commits of a chain. */
  public static List<Hash> allLinks(StoredObject object) {
    if (object instanceof Commit commit) {
      var links = new ArrayList<>(commit.references());
      links.add(commit.ancestry().jump());
      return links;
    }
    return object.references();
  }

  /** The commits among those links. */
  public static List<Hash> ancestors(StoredObject object) {
    var ancestors = new ArrayList<Hash>();
    if (object instanceof Commit commit) {
      ancestors.addAll(commit.ancestry().parents());
      ancestors.add(commit.ancestry().jump());
    }
    return ancestors;
  }

  /** Adds to what the next {@link #visit} starts from. */
  public void add(Collection<Hash> ids, @Nullable Hash namedBy) {
    for (Hash id : ids) {
      if (!id.isEmpty() && reached.add(id.toBytes())) {
        waiting.add(new ObjectLink(id, namedBy));
      }
    }
  }

  /** Goes breadth first, until all that was added and all that it leads to has been visited. */
  public void visit(Consumer<EncodedObject> visitor) {
    while (!waiting.isEmpty()) {
      loader.load(
          waiting.poll(OBJECTS_PER_LOAD),
          found -> {
            add(links.apply(found.object()), found.object().id());
            visitor.accept(found);
          });
    }
  }

  public boolean hasReached(Hash id) {
    return reached.contains(id.toBytes());
  }

  public long reached() {
    return reached.size();
  }
}
