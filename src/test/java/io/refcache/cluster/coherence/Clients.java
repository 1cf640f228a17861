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
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Reads and writes through nodes, and checks every answer against the database's history. A read
 * must show a state that the database had during that read, which makes all of them linearizable.
 */
final class Clients {
  static final String STALE = "stale";
  static final List<String> NAMES = List.of("main", "dev", "tag");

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

  /** As if every node were read at this instant, a paused one as the first thing on waking. */
  void checkAllHits() {
    for (SimulatedNode node : world.nodes()) {
      if (node.process.isAlive()) {
        for (String name : NAMES) {
          RefLookup hit = node.hit(name);
          if (hit != null) {
            read(node, name);
          }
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
    Hash tip = Hash.of(ByteBuffer.allocate(Integer.BYTES).putInt(++tips).array());
    Map<String, Ref> refs = world.database.refs();
    return write(
        node,
        names.stream()
            .map(name -> new RefUpdate(name, refs.get(name), RefType.BRANCH, tip))
            .toList());
  }

  Request commit(SimulatedNode node, String name) {
    return commit(node, List.of(name));
  }

  Request write(SimulatedNode node, List<RefUpdate> updates) {
    var request = new Request(node, new Change(updates, List.of(), Set.of(), List.of(), List.of()));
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
