package io.refcache.cluster.peers;

import io.refcache.model.Change;
import io.refcache.model.ChangeResult;
import io.refcache.model.Receipt;
import io.refcache.model.Ref;
import io.refcache.model.RefLogEntry;
import io.refcache.model.RefPage;
import io.refcache.model.RefQuery;
import io.refcache.store.RefReader;
import io.refcache.store.RefStore;
import io.refcache.store.postgres.refs.ContentionQueue;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Refs with no cache of this node's: reads ask the database, and writes hold the peers first. */
public final class CoherentRefStore implements RefStore {
  private final RefReader reader;
  private final Cluster cluster;
  private final ContentionQueue turns;

  public CoherentRefStore(RefReader reader, Cluster cluster, ContentionQueue turns) {
    this.reader = reader;
    this.cluster = cluster;
    this.turns = turns;
    cluster.events().onRelease(turns::wake);
  }

  @Override
  public Optional<Ref> find(String name) {
    return reader.find(name);
  }

  @Override
  public RefPage list(RefQuery query) {
    return reader.list(query);
  }

  @Override
  public List<RefLogEntry> log(String name, int limit) {
    return reader.log(name, limit);
  }

  @Override
  public Map<String, Receipt> findReceipts(String refName, Set<String> keys) {
    return reader.findReceipts(refName, keys);
  }

  @Override
  public ChangeResult apply(Change change) {
    return cluster.apply(change);
  }

  @Override
  public Optional<Ref> awaitTurn(String name, Duration maxWait) {
    turns.await(name, maxWait);
    return reader.find(name);
  }

  @Override
  public void endTurn(String name) {
    turns.end(name);
  }
}
