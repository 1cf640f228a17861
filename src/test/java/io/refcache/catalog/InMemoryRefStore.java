package io.refcache.catalog;

import static java.util.stream.Collectors.toMap;

import io.refcache.model.Change;
import io.refcache.model.ChangeResult;
import io.refcache.model.Hash;
import io.refcache.model.Receipt;
import io.refcache.model.Ref;
import io.refcache.model.RefLogEntry;
import io.refcache.model.RefPage;
import io.refcache.model.RefQuery;
import io.refcache.model.RefType;
import io.refcache.model.RefUpdate;
import io.refcache.store.RefStore;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * One node's view of refs in memory, starting with an empty branch {@code main}. Turns never run
 * out.
 */
public final class InMemoryRefStore implements RefStore {
  /** What all nodes share, and their lock. */
  private static final class Database {
    final TreeMap<String, Ref> refs = new TreeMap<>();
    final Map<String, Deque<RefLogEntry>> logs = new HashMap<>();
    final Map<List<String>, Receipt> receipts = new HashMap<>();
    final Map<String, Deque<InMemoryRefStore>> turns = new HashMap<>();
    final Map<Long, TreeMap<String, Ref>> snapshots = new HashMap<>();
    long version;
  }

  private final Database database;
  private final InMemoryObjectStore objects;
  private final List<String> calls = new ArrayList<>();
  private volatile Consumer<String> afterCall = method -> {};

  public InMemoryRefStore(InMemoryObjectStore objects) {
    this(new Database(), objects);
    update(RefUpdate.create("main", RefType.BRANCH, Hash.EMPTY));
  }

  private InMemoryRefStore(Database database, InMemoryObjectStore objects) {
    this.database = database;
    this.objects = objects;
  }

  public InMemoryRefStore anotherNode() {
    return new InMemoryRefStore(database, objects);
  }

  /** Runs {@code action} once, after the next call of {@code method} has taken effect. */
  public void afterNext(String method, Runnable action) {
    afterCall =
        called -> {
          if (called.equals(method)) {
            afterCall = any -> {};
            action.run();
          }
        };
  }

  /** The methods called on this node since the last call of this one. */
  public List<String> takeCalls() {
    synchronized (database) {
      var taken = List.copyOf(calls);
      calls.clear();
      return taken;
    }
  }

  @Override
  public Optional<Ref> find(String name) {
    return call("find", () -> Optional.ofNullable(database.refs.get(name)));
  }

  @Override
  public RefPage list(RefQuery query) {
    return call(
        "list",
        () -> {
          long snapshot =
              query.snapshot() == null ? database.snapshots.size() + 1 : query.snapshot();
          List<Ref> matches =
              database
                  .snapshots
                  .computeIfAbsent(snapshot, first -> new TreeMap<>(database.refs))
                  .tailMap(query.after(), false)
                  .values()
                  .stream()
                  .filter(ref -> query.type() == null || ref.type() == query.type())
                  .filter(ref -> ref.name().startsWith(query.prefix()))
                  .toList();
          return matches.size() <= query.limit()
              ? new RefPage(matches, null)
              : new RefPage(matches.subList(0, query.limit()), snapshot);
        });
  }

  @Override
  public List<RefLogEntry> log(String name, int limit) {
    return call("log", () -> logOf(name).stream().limit(limit).toList());
  }

  @Override
  public Map<String, Receipt> findReceipts(String refName, Set<String> keys) {
    return call(
        "findReceipts",
        () ->
            keys.stream()
                .map(key -> database.receipts.get(List.of(refName, key)))
                .filter(Objects::nonNull)
                .collect(toMap(Receipt::key, receipt -> receipt)));
  }

  @Override
  public ChangeResult apply(Change change) {
    return call("apply", () -> applyLocked(change));
  }

  private ChangeResult applyLocked(Change change) {
    for (RefUpdate update : change.updates()) {
      InMemoryRefStore first = turnsOf(update.name()).peek();
      if ((first != null && first != this)
          || !Objects.equals(database.refs.get(update.name()), update.expected())) {
        return new ChangeResult.Overtaken();
      }
    }
    for (Hash commit : change.adoptedCommits()) {
      if (!objects.all().containsKey(commit)) {
        return new ChangeResult.CommitMissing(commit);
      }
    }
    objects.putAll(change.objects());
    change.receipts().forEach(it -> database.receipts.put(List.of(it.refName(), it.key()), it));
    var refs = new ArrayList<Ref>();
    boolean othersWaiting = false;
    for (RefUpdate update : change.updates()) {
      update(update).ifPresent(refs::add);
      othersWaiting |= leaveLine(update.name());
    }
    return new ChangeResult.Applied(refs, othersWaiting);
  }

  private Optional<Ref> update(RefUpdate update) {
    Ref after =
        update.tip() == null
            ? null
            : new Ref(update.name(), update.type(), update.tip(), ++database.version);
    database.refs.compute(update.name(), (name, before) -> after);
    logOf(update.name()).push(new RefLogEntry(update.expected(), after, Instant.now()));
    return Optional.ofNullable(after);
  }

  @Override
  public Optional<Ref> awaitTurn(String name, Duration maxWait) {
    return call(
        "awaitTurn",
        () -> {
          if (!turnsOf(name).contains(this)) {
            turnsOf(name).add(this);
          }
          while (turnsOf(name).peek() != this) {
            database.wait();
          }
          return Optional.ofNullable(database.refs.get(name));
        });
  }

  @Override
  public void endTurn(String name) {
    call("endTurn", () -> leaveLine(name));
  }

  private boolean leaveLine(String name) {
    turnsOf(name).remove(this);
    database.notifyAll();
    return !turnsOf(name).isEmpty();
  }

  private Deque<InMemoryRefStore> turnsOf(String name) {
    return database.turns.computeIfAbsent(name, any -> new ArrayDeque<>());
  }

  private Deque<RefLogEntry> logOf(String name) {
    return database.logs.computeIfAbsent(name, any -> new ArrayDeque<>());
  }

  private interface Step<T> {
    T run() throws InterruptedException;
  }

  private <T> T call(String method, Step<T> step) {
    T result;
    synchronized (database) {
      calls.add(method);
      try {
        result = step.run();
      } catch (InterruptedException e) {
        throw new IllegalStateException(e);
      }
    }
    afterCall.accept(method);
    return result;
  }
}
