package io.refcache.cluster.cache;

import io.refcache.cluster.coherence.FillGuard;
import io.refcache.cluster.coherence.Membership;
import io.refcache.model.Change;
import io.refcache.model.ChangeResult;
import io.refcache.model.OverloadedException;
import io.refcache.model.RefLookup;
import io.refcache.model.ValueUpdate;
import io.refcache.store.RefStore;
import io.refcache.store.SharedValues;
import io.refcache.support.NonBlocking;
import io.refcache.support.telemetry.MissTrail;
import java.util.function.UnaryOperator;

/** Keeps shared values in the present session's ref cache, under the same guard. */
public final class CachingSharedValues implements SharedValues {
  private static final int MOST_ATTEMPTS = 50;

  private final UnaryOperator<String> database;
  private final RefStore writer;
  private final Membership membership;
  private final RefCacheFactory tables;
  private final SingleFlight<String, String> loads = new SingleFlight<>();

  public CachingSharedValues(
      UnaryOperator<String> database,
      RefStore writer,
      Membership membership,
      RefCacheFactory tables) {
    this.tables = tables;
    this.database = database;
    this.writer = writer;
    this.membership = membership;
  }

  @Override
  public String get(String name) {
    if (membership.session().cached(name) instanceof RefLookup.Value value) {
      return value.text();
    }
    NonBlocking.beforeBlocking();
    MissTrail.current().missed(tables.whyMissing(membership.session(), name));
    return loads.runFresh(name, () -> load(name));
  }

  private String load(String name) {
    FillGuard.Fill fill = membership.session().beginFill(name);
    try {
      String text = database.apply(name);
      if (fill != null) {
        fill.complete(new RefLookup.Value(text));
      }
      return text;
    } finally {
      if (fill != null) {
        fill.abandon();
      }
    }
  }

  @Override
  public String update(String name, UnaryOperator<String> change) {
    String present = get(name);
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      String wanted = change.apply(present);
      if (wanted.equals(present)) {
        return wanted;
      }
      NonBlocking.beforeBlocking();
      if (writer.apply(Change.of(new ValueUpdate(name, present, wanted)))
          instanceof ChangeResult.Applied) {
        return wanted;
      }
      present = get(name);
    }
    throw new OverloadedException(
        "Others keep changing what this write reads. Nothing was changed; try again.");
  }
}
