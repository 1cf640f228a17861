package io.refcache.store;

import io.refcache.model.RefEvent;
import io.refcache.model.ValueUpdate;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;

/**
 * The document of keys and grants. Its stamp is a {@link SharedValues shared value}, so no node
 * goes on with an outdated one.
 */
public interface AccessStore {
  String STAMP = ValueUpdate.PREFIX + "access";
  String DOCUMENT = STAMP + "/document";

  /** Both are empty until the first change. */
  record Stamped(String stamp, String document) {}

  /** Blocks only on a miss. */
  String stamp();

  /** Always asks the database. */
  Stamped read();

  /**
   * Stores {@code next} and puts the event on record, unless the stamp is no longer the expected
   * one.
   */
  boolean replace(String expectedStamp, Stamped next, RefEvent event);

  /** Whether a running node is of a release that knows no keys and grants. */
  boolean besideOlderNode();

  /** The principal who created an existing ref, if that is on record. */
  Optional<String> creatorOf(String ref);

  void noteUses(Collection<String> keys);

  /** By the names of the keys. Forgets those of all others. */
  Map<String, Instant> lastUses(Collection<String> keys);
}
