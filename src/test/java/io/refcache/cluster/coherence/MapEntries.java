package io.refcache.cluster.coherence;

import io.refcache.model.RefLookup;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.EntriesResponse.Entry;

/** A cache that forgets nothing by itself, so that no TTL hides a stale entry. */
class MapEntries implements RefEntries {
  private final Map<String, RefLookup> entries = new ConcurrentHashMap<>();

  @Override
  public @Nullable RefLookup get(String name) {
    return entries.get(name);
  }

  @Override
  public @Nullable Entry peek(String name) {
    return get(name) instanceof RefLookup.Found found ? new Entry(found, Duration.ofDays(1)) : null;
  }

  @Override
  public void put(String name, RefLookup lookup) {
    entries.put(name, lookup);
  }

  @Override
  public void remove(String name) {
    entries.remove(name);
  }

  @Override
  public void clear() {
    entries.clear();
  }
}
