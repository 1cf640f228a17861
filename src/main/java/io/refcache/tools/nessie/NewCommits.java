package io.refcache.tools.nessie;

import io.refcache.model.EncodedObject;
import io.refcache.model.Hash;
import io.refcache.store.postgres.Epoch;
import io.refcache.store.postgres.ObjectRows;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Takes the commits that are not stored yet. */
record NewCommits(ObjectRows rows, Epoch epoch) implements HistoryCopy.Target {
  @Override
  public Set<Hash> lacking(Set<Hash> commits) {
    var lacking = new HashSet<>(commits);
    // With room for no bytes, all that exist are postponed, and none is loaded.
    lacking.removeAll(rows.findAtMost(commits, 0).postponed());
    return lacking;
  }

  @Override
  public void store(List<EncodedObject> objects) {
    rows.stage(epoch, objects);
  }
}
