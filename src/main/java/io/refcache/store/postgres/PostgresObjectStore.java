package io.refcache.store.postgres;

import io.refcache.model.Hash;
import io.refcache.model.StoredObject;
import io.refcache.model.codec.ObjectCodec;
import io.refcache.store.ObjectStore;
import io.refcache.store.postgres.connection.Database;
import io.refcache.support.MemoryAccount;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/**
 * Objects in {@code objs}, decoded. Their sizes are unknown until the database answers, so a first
 * query takes what fits an allowance, and the rest is charged for and then fetched. The charges end
 * with the call: what the caller keeps is the caller's to charge.
 */
public final class PostgresObjectStore implements ObjectStore {
  private static final int FIRST_BYTES = 64 * 1024;
  private static final int FIRST_BYTES_PER_OBJECT = 1024;
  private static final int LATER_BYTES = 2 << 20;

  private final ObjectRows rows;

  public PostgresObjectStore(Database database) {
    this.rows = new ObjectRows(database);
  }

  @Override
  public Map<Hash, StoredObject> findAll(Collection<Hash> ids) {
    Map<Hash, StoredObject> found = new HashMap<>();
    MemoryAccount memory = MemoryAccount.current();
    try (var scope = memory.scope()) {
      Collection<Hash> wanted = ids;
      long allowance = FIRST_BYTES + (long) FIRST_BYTES_PER_OBJECT * ids.size();
      while (!wanted.isEmpty()) {
        memory.charge(ObjectCodec.ROW_COPIES * allowance);
        ObjectRows.Portion portion = rows.findAtMost(wanted, allowance);
        portion.found().forEach((id, bytes) -> found.put(id, decode(id, bytes)));
        memory.release(ObjectCodec.ROW_COPIES * allowance);
        var sizes =
            portion.postponedSizes().values().stream().mapToLong(size -> size).summaryStatistics();
        allowance = Math.max(sizes.getMax(), Math.min(sizes.getSum(), LATER_BYTES));
        wanted = portion.postponed();
      }
    }
    return found;
  }

  /** Leaves the object charged to the current account. */
  public static StoredObject decode(Hash id, byte[] bytes) {
    MemoryAccount memory = MemoryAccount.current();
    StoredObject object;
    try (var scope = memory.scope()) {
      memory.charge(ObjectCodec.heapToDecode(bytes));
      object = ObjectCodec.decode(id, bytes);
    }
    memory.charge(object.heapBytes());
    return object;
  }
}
