package io.refcache.cluster.coherence;

import io.refcache.model.Change;
import io.refcache.model.ChangeResult;
import io.refcache.model.Hash;
import io.refcache.model.Ref;
import io.refcache.model.RefLookup;
import io.refcache.model.RefType;
import io.refcache.model.RefUpdate;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Reads and writes through nodes, and checks every answer against the database's history. A read
 * must show a state that the database had during that read, which makes all of them linearizable.
 */
final class Clients {
  static final String STALE = "stale";
  static final List<String> NAMES = List.of("main", "dev", "tag");

  static final int KEYS = 4;

  enum Outcome {
    PENDING,
    APPLIED,
    OVERTAKEN,
    NOT_APPLIED,
    UNKNOWN
  }

  /** A write, as its client sees it. */
  static final class Request {
    final SimulatedNode node;
    final Change change;
    Outcome outcome = Outcome.PENDING;
    long duration;

    Request(SimulatedNode node, Change change) {
      this.node = node;
      this.change = change;
    }
  }

  private final World world;
  private final List<Request> requests = new ArrayList<>();
  private int tips;

  /** The tables at each tip that has any: a content by the key's hash. */
  private final Map<Hash, Map<Integer, Integer>> tables = new HashMap<>();

  Clients(World world) {
    this.world = world;
  }

  void read(SimulatedNode node, String name) {
    int begun = world.database.version();
    node.find(
        name,
        ref -> check(node, name, begun, refs -> Objects.equals(refs.get(name), ref.orElse(null))));
  }

  void list(SimulatedNode node) {
    int begun = world.database.version();
    node.list(listed -> check(node, "the listing", begun, listed::equals));
  }

  /** Checks what a read of one table would be given now, be the table there or not. */
  private void checkKeyHit(SimulatedNode node, String name, int key) {
    if (node.hitFor(name, key) instanceof RefLookup.Found hit) {
      Ref present = world.database.refs().get(name);
      Integer content = tablesOf(hit.ref()).get(key);
      if (present == null || !Objects.equals(content, tablesOf(present).get(key))) {
        world.violation(STALE + ": key " + key + " of " + name + " on " + node.address());
      } else if (!present.equals(hit.ref())) {
        world.count(content == null ? "absent key at an earlier tip" : "key at an earlier tip");
      }
    }
  }

  private Map<Integer, Integer> tablesOf(Ref ref) {
    return tables.getOrDefault(ref.tip(), Map.of());
  }

  /** As if every node were read at this instant, a paused one as the first thing on waking. */
  void checkAllHits() {
    for (SimulatedNode node : world.nodes()) {
      if (node.process.isAlive()) {
        for (String name : NAMES) {
          RefLookup hit = node.hit(name);
          if (hit != null) {
            read(node, name);
          }
          IntStream.range(0, KEYS).forEach(key -> checkKeyHit(node, name, key));
        }
        if (node.listingHit() != null) {
          list(node);
        }
      }
    }
  }

  private void check(
      SimulatedNode node, String what, int begun, Predicate<Map<String, Ref>> matches) {
    for (Map<String, Ref> state : world.database.statesSince(begun)) {
      if (matches.test(state)) {
        return;
      }
    }
    world.violation(STALE + ": " + what + " on " + node.address());
  }

  /** Moves each ref that exists, and creates the others. */
  Request commit(SimulatedNode node, List<String> names) {
    Hash tip = newTip();
    tables.put(tip, Map.of(0, tips, 1, tips));
    Map<String, Ref> refs = world.database.refs();
    return write(
        node,
        names.stream()
            .map(name -> new RefUpdate(name, refs.get(name), RefType.BRANCH, tip))
            .toList());
  }

  /** Puts, drops or renames tables of a ref that exists, and else creates the ref. */
  Request commit(SimulatedNode node, String name) {
    Ref ref = world.database.refs().get(name);
    if (ref == null) {
      return commit(node, List.of(name));
    }
    Hash tip = newTip();
    // Not the world's, so that the scenarios of races keep their course.
    var random = new SplittableRandom(tips);
    Map<Integer, Integer> before = tablesOf(ref);
    Map<Integer, Integer> after = new HashMap<>(before);
    int one = random.nextInt(KEYS);
    int other = random.nextInt(KEYS);
    switch (random.nextInt(5)) {
      case 0 -> after.remove(one);
      case 1 -> {
        Integer renamed = after.remove(one);
        after.compute(other, (key, replaced) -> renamed);
      }
      case 2 -> List.of(one, other).forEach(key -> after.put(key, tips));
      default -> after.put(one, tips);
    }
    tables.put(tip, after);
    List<Integer> keys =
        IntStream.range(0, KEYS)
            .boxed()
            .filter(key -> !Objects.equals(before.get(key), after.get(key)))
            .limit(world.holds(Rule.HOLD_NAMES_EVERY_KEY) ? KEYS : 1)
            .toList();
    // As a node of an earlier version, or a reset.
    boolean namesAll = random.nextInt(8) == 0;
    return write(
        node,
        new Change(
            List.of(RefUpdate.move(ref, tip)),
            List.of(),
            Set.of(),
            List.of(),
            List.of(),
            null,
            namesAll ? null : keys));
  }

  private Hash newTip() {
    return Hash.of(ByteBuffer.allocate(Integer.BYTES).putInt(++tips).array());
  }

  Request write(SimulatedNode node, List<RefUpdate> updates) {
    return write(node, new Change(updates, List.of(), Set.of(), List.of(), List.of()));
  }

  private Request write(SimulatedNode node, Change change) {
    var request = new Request(node, change);
    requests.add(request);
    long begun = world.time.now();
    Futures.whenDone(
        node.membership.write(
            request.change,
            // The thread that runs a write's steps leaves once it has the result.
            step ->
                node.process.execute(
                    () -> {
                      if (request.outcome == Outcome.PENDING) {
                        step.run();
                      }
                    })),
        result ->
            finish(
                request,
                begun,
                result instanceof ChangeResult.Applied ? Outcome.APPLIED : Outcome.OVERTAKEN),
        failure ->
            finish(
                request,
                begun,
                String.valueOf(failure.getMessage()).contains("Nothing was changed")
                    ? Outcome.NOT_APPLIED
                    : Outcome.UNKNOWN));
    return request;
  }

  private void finish(Request request, long begun, Outcome outcome) {
    request.outcome = outcome;
    request.duration = world.time.now() - begun;
    world.count("write " + outcome);
    checkLandings(request);
    checkAllHits();
  }

  /** For when every statement has landed or is lost, and every write has had its time. */
  void checkWrites() {
    for (Request request : requests) {
      checkLandings(request);
      if (request.outcome == Outcome.PENDING && request.node.process.isRunning()) {
        world.violation("a write on " + request.node.address() + " was never answered");
      }
    }
  }

  private void checkLandings(Request request) {
    int landings = world.database.landings(request.change);
    boolean right =
        switch (request.outcome) {
          case APPLIED -> landings == 1;
          case OVERTAKEN, NOT_APPLIED -> landings == 0;
          case PENDING, UNKNOWN -> landings <= 1;
        };
    if (!right) {
      world.violation("a write that is " + request.outcome + " landed " + landings + " times");
    }
  }
}
