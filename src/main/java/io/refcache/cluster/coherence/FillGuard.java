package io.refcache.cluster.coherence;

import static java.util.Objects.requireNonNull;

import io.refcache.model.RefLookup;
import io.refcache.model.cluster.Member;
import io.refcache.model.cluster.MemberTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets a value into the cache only if no hold on its name was in force at any time during its load.
 *
 * <p>A cache's own invalidation does not cover a load in flight: the load would put the old tip
 * back. So a load takes a {@link Fill} before its query, a hold voids the fill, and a void fill
 * stores nothing.
 *
 * <p>A write counts as a load too: what it stores is current for as long as no other hold overlaps
 * its own. A ticket stands for that, and is voided as a fill is.
 *
 * <p>Every change takes one lock for a few map operations, never for I/O. Hits take none.
 */
public final class FillGuard {
  /** Far above what the writers' own bounds allow. */
  static final int MOST_HOLDS = 100_000;

  /** The right to cache one load. Compared by identity. */
  public static final class Fill {
    private final FillGuard guard;
    private final String name;

    private Fill(FillGuard guard, String name) {
      this.guard = guard;
      this.name = name;
    }

    /** Caches what was loaded, unless a hold has arrived since this fill began. */
    public void complete(RefLookup loaded) {
      guard.end(this, loaded);
    }

    /** Ends a fill whose load failed. Does nothing after {@link #complete}. */
    public void abandon() {
      guard.end(this, null);
    }
  }

  /** The order is also the number of the hold's ticket. */
  private record Arrival(Hold hold, long order) {}

  /** {@code tip} ends with what was cached, or with null. */
  private record Ticket(long number, CompletableFuture<@Nullable RefLookup> tip) {}

  private final RefEntries entries;
  private final KeyTips keyTips;
  private final Consumer<String> released;
  private final Map<Hold.Id, Arrival> holds = new LinkedHashMap<>();
  private final Map<String, Integer> holdsByName = new HashMap<>();
  private final Map<String, Fill> fills = new HashMap<>();
  private final Map<String, Ticket> tickets = new HashMap<>();

  /** The names that were in use when they were held, since the last heartbeat. */
  private final Set<String> wanted = new HashSet<>();

  private int holdsOnEverything;
  private long arrivals;
  private volatile @Nullable Object refSetToken = new Object();

  FillGuard(RefEntries entries, LongSupplier clock, Consumer<String> released) {
    this.keyTips = new KeyTips(clock);
    this.entries = entries;
    this.released = released;
  }

  @Nullable RefLookup get(String name) {
    return entries.get(name);
  }

  @Nullable RefLookup getFor(String name, int key) {
    return keyTips.get(name, key);
  }

  /** The same object for as long as no hold arrives; null during any hold. */
  @Nullable Object refSetToken() {
    return refSetToken;
  }

  /** Null while the name is held. Loads that overlap share a fill: no hold came during either. */
  synchronized @Nullable Fill begin(String name) {
    if (holdsByName.containsKey(name)) {
      wanted.add(name);
    }
    return isHeld(name) ? null : fills.computeIfAbsent(name, unused -> new Fill(this, name));
  }

  /** What the release of a held name will cache, if it has a valid ticket. */
  synchronized @Nullable CompletableFuture<@Nullable RefLookup> comingTip(String name) {
    Ticket ticket = tickets.get(name);
    return ticket == null ? null : ticket.tip();
  }

  private synchronized void end(Fill fill, @Nullable RefLookup loaded) {
    if (fills.remove(fill.name, fill) && loaded != null) {
      entries.put(fill.name, loaded);
    }
  }

  /** Puts a hold in force. Repeating it changes nothing. */
  synchronized void hold(Hold hold) {
    if (holds.containsKey(hold.id())) {
      return;
    }
    if (holds.size() >= MOST_HOLDS) {
      throw new IllegalStateException("More than " + MOST_HOLDS + " holds are in force");
    }
    refSetToken = null;
    // Evicted first: if that throws, a repeat of the hold must not pass for a duplicate.
    if (hold.everything()) {
      evictAll();
    }
    String name = hold.onlyName();
    if (name != null && hold.keys() != null) {
      keyTips.hold(name, hold.keys(), entries.peek(name));
      evictTip(name);
    } else {
      hold.names().forEach(this::evict);
    }
    holds.put(hold.id(), new Arrival(hold, arrivals++));
    count(hold, 1);
  }

  /**
   * As {@link #hold}, and draws a ticket if the one name is in use here. It is void from the start
   * if another hold stands, but the release still brings the objects.
   *
   * @param own this node is the writer, which is use enough
   */
  synchronized OptionalLong holdForTicket(Hold hold, boolean own) {
    String name = hold.onlyName();
    if (name == null) {
      hold(hold);
      return OptionalLong.empty();
    }
    if (own || fills.containsKey(name) || entries.contains(name)) {
      wanted.add(name);
    }
    boolean alone = !isHeld(name);
    hold(hold);
    if (!wanted.contains(name)) {
      return OptionalLong.empty();
    }
    long number = requireNonNull(holds.get(hold.id())).order();
    if (alone) {
      tickets.put(name, new Ticket(number, new CompletableFuture<>()));
    }
    return OptionalLong.of(number);
  }

  /** Ends a hold, and caches what its change made of the ref if the ticket is still valid. */
  synchronized void release(Hold.Id id, long ticketNumber, RefLookup state) {
    Arrival arrival = holds.get(id);
    String name = arrival == null ? null : arrival.hold().onlyName();
    Ticket ticket = name == null ? null : tickets.get(name);
    if (name != null && ticket != null && ticket.number() == ticketNumber) {
      entries.offer(name, state);
      ticket.tip().complete(state);
    }
    release(id);
  }

  /** Ends a hold, if it is in force. */
  synchronized void release(Hold.Id id) {
    Arrival arrival = holds.remove(id);
    if (arrival != null) {
      // A valid ticket belongs to the only hold on its name.
      arrival.hold().names().forEach(this::voidTicket);
      count(arrival.hold(), -1);
      renewRefSetToken();
      arrival.hold().names().forEach(released);
    }
  }

  /** To be taken before a query of the members table, for {@link #releaseFinished}. */
  synchronized long arrivalMark() {
    return arrivals;
  }

  /**
   * Ends the holds whose release was lost. A missing writer counts only for holds that arrived
   * before the query began: a later one may come from a writer who has joined since.
   */
  synchronized void releaseFinished(MemberTable table, long arrivalMark) {
    List<Hold.Id> finished = new ArrayList<>();
    holds.forEach(
        (id, arrival) -> {
          Optional<Member> writer = table.find(id.writer());
          if (writer.isPresent()
              ? id.number() < writer.get().finishedBelow()
              : arrival.order() < arrivalMark) {
            finished.add(id);
          }
        });
    finished.forEach(this::release);
    wanted.retainAll(holdsByName.keySet());
  }

  /** Drops a name, for all its keys, and voids its fill and its ticket. */
  public synchronized void evict(String name) {
    keyTips.remove(name);
    evictTip(name);
  }

  private void evictTip(String name) {
    voidTicket(name);
    fills.remove(name);
    entries.remove(name);
  }

  /** Drops all names, and voids all fills and tickets. Holds stay in force. */
  public synchronized void evictAll() {
    List.copyOf(tickets.keySet()).forEach(this::voidTicket);
    fills.clear();
    keyTips.clear();
    entries.clear();
  }

  /** Makes everything that was cached under the present token unreachable. */
  public synchronized void renewRefSetToken() {
    refSetToken = holds.isEmpty() ? new Object() : null;
  }

  public synchronized int holdCount() {
    return holds.size();
  }

  private void voidTicket(String name) {
    Ticket ticket = tickets.remove(name);
    if (ticket != null) {
      ticket.tip().complete(null);
    }
  }

  private boolean isHeld(String name) {
    return holdsOnEverything > 0 || holdsByName.containsKey(name);
  }

  private void count(Hold hold, int step) {
    if (hold.everything()) {
      holdsOnEverything += step;
    }
    for (String name : hold.names()) {
      holdsByName.merge(name, step, (held, more) -> held + more == 0 ? null : held + more);
    }
  }
}
