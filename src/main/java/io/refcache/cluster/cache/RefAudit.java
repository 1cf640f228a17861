package io.refcache.cluster.cache;

import com.google.common.collect.Maps;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.cluster.coherence.MemberSession;
import io.refcache.cluster.coherence.Membership;
import io.refcache.model.Ref;
import io.refcache.model.RefLookup;
import io.refcache.store.postgres.refs.PostgresRefReader;
import io.refcache.store.postgres.refs.SharedValueRows;
import io.refcache.support.telemetry.RateLimitedLog;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Compares cached refs with the database, a sample at a time, and drops those that differ. Only a
 * change behind the service's back (SQL by hand, a restore) can make one differ.
 */
public final class RefAudit {
  private static final RateLimitedLog LOG = new RateLimitedLog(RefAudit.class);
  private static final int EXISTING_PER_ROUND = 200;
  private static final int MISSING_PER_ROUND = 50;

  private final Membership membership;
  private final PostgresRefReader database;
  private final SharedValueRows values;
  private final Counter differences;
  private Iterator<String> existing = Collections.emptyIterator();
  private Iterator<String> missing = Collections.emptyIterator();

  public RefAudit(
      Membership membership,
      PostgresRefReader database,
      SharedValueRows values,
      MeterRegistry meters) {
    this.values = values;
    this.membership = membership;
    this.database = database;
    this.differences = meters.counter("refcache.audit.differences");
  }

  /** One round. Successive rounds go through all cached names. Not for concurrent use. */
  @SuppressWarnings("ReferenceEquality") // A new entry, even an equal one, is of another time.
  public void run() {
    MemberSession session = membership.session();
    var entries = (CaffeineRefEntries) session.entries();
    existing = existing.hasNext() ? existing : entries.names(true);
    missing = missing.hasNext() ? missing : entries.names(false);
    Map<String, RefLookup> sample = new HashMap<>();
    take(session, existing, EXISTING_PER_ROUND, sample);
    take(session, missing, MISSING_PER_ROUND, sample);
    if (sample.isEmpty()) {
      return;
    }
    Map<String, Ref> stored = Maps.uniqueIndex(database.sample(sample.keySet()), Ref::name);
    List<String> valueNames =
        List.copyOf(Maps.filterValues(sample, RefLookup.Value.class::isInstance).keySet());
    Map<String, String> texts = valueNames.isEmpty() ? Map.of() : values.findAll(valueNames);
    sample.forEach(
        (name, cached) -> {
          RefLookup actual =
              cached instanceof RefLookup.Value
                  ? new RefLookup.Value(texts.getOrDefault(name, ""))
                  : RefLookup.of(Optional.ofNullable(stored.get(name)));
          // An entry that was there before and after the query had no hold in between.
          if (session.cached(name) == cached && !cached.equals(actual)) {
            session.guard().evict(name);
            session.guard().renewRefSetToken();
            differences.increment();
            LOG.warn("audit", "The ref " + name + " was changed in the database, not by a node.");
          }
        });
  }

  private static void take(
      MemberSession session, Iterator<String> names, int most, Map<String, RefLookup> sample) {
    for (int i = 0; i < most && names.hasNext(); i++) {
      String name = names.next();
      RefLookup cached = session.cached(name);
      if (cached != null) {
        sample.put(name, cached);
      }
    }
  }
}
