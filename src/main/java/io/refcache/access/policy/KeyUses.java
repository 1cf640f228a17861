package io.refcache.access.policy;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.refcache.store.AccessStore;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Notes when keys were last used, apart from the requests. */
public final class KeyUses {
  private final AccessStore store;

  /** Only names of keys that exist. */
  private final Set<String> unwritten = ConcurrentHashMap.newKeySet();

  public KeyUses(AccessStore store) {
    this.store = store;
  }

  public void note(String key) {
    unwritten.add(key);
  }

  /** Asks nothing of the database unless a key was used. */
  public synchronized void write() {
    List<String> names = List.copyOf(unwritten);
    if (!names.isEmpty()) {
      store.noteUses(names);
      names.forEach(unwritten::remove);
    }
  }

  /** By name. Leaves out the uses of an earlier key with the same name. */
  public Map<String, Instant> of(List<Key> keys) {
    write();
    Map<String, Instant> uses = store.lastUses(keys.stream().map(Key::name).toList());
    return keys.stream()
        .filter(
            key -> uses.getOrDefault(key.name(), Instant.EPOCH).toEpochMilli() >= key.createdAt())
        .collect(toMap(Key::name, key -> requireNonNull(uses.get(key.name()))));
  }
}
