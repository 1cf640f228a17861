package io.refcache.tools;

import io.refcache.cluster.node.Stores;
import io.refcache.model.Commit;
import io.refcache.model.Hash;
import io.refcache.model.Ref;
import io.refcache.store.postgres.ObjectRows;
import io.refcache.tools.disk.TempFiles;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Reads all that the refs reach, and lists what is missing or damaged. */
public final class Verification {
  private static final int MOST_LISTED = 1000;

  /**
   * The findings. What only a broken object leads to is not seen.
   *
   * @param damage the first thousand of {@code damaged}
   */
  public record Report(int refs, long commits, long objects, long damaged, List<Damage> damage) {}

  private final List<Damage> listed = new ArrayList<>();
  private long damaged;
  private long commits;
  private long objects;

  private Verification() {}

  public static Report run(Stores stores, Progress progress) {
    try (var files = new TempFiles()) {
      return new Verification().walk(stores, files, progress);
    }
  }

  private Report walk(Stores stores, TempFiles files, Progress progress) {
    List<Ref> refs = stores.refs().all();
    Set<Hash> tips = new HashSet<>(refs.stream().map(Ref::tip).toList());
    var loader = new ObjectLoader(new ObjectRows(stores.database()), this::note);
    var walk = new ObjectWalk(files, loader, ObjectWalk::allLinks);
    walk.add(tips, null);
    walk.visit(
        found -> {
          if (found.object() instanceof Commit) {
            commits++;
          } else if (tips.contains(found.object().id())) {
            note(new Damage(Damage.Kind.DAMAGED, found.object().id(), null));
          }
          progress.report(++objects, "objects checked");
        });
    return new Report(refs.size(), commits, objects, damaged, List.copyOf(listed));
  }

  private void note(Damage damage) {
    if (damaged++ < MOST_LISTED) {
      listed.add(damage);
    }
  }
}
