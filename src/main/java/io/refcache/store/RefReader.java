package io.refcache.store;

import io.refcache.model.Receipt;
import io.refcache.model.Ref;
import io.refcache.model.RefLogEntry;
import io.refcache.model.RefPage;
import io.refcache.model.RefQuery;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Reads of branches and tags. Each is linearizable, may block, and throws {@link
 * io.refcache.model.UnavailableException} rather than guess.
 */
public interface RefReader {
  Optional<Ref> find(String name);

  RefPage list(RefQuery query);

  /** Of one moment. */
  default List<Ref> all() {
    return list(RefQuery.ALL).refs();
  }

  /** The latest changes of a name, newest first, across deletion and re-creation. */
  List<RefLogEntry> log(String name, int limit);

  /** Those that exist, by key, in one query. A receipt is kept for at least a day. */
  Map<String, Receipt> findReceipts(String refName, Set<String> keys);
}
